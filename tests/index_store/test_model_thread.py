import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from index_store.model_thread import in_model_thread, sharing_the_cores


def test_calls_from_any_thread_run_in_one_and_get_their_own_results():
    inner = in_model_thread(lambda n: (n, threading.current_thread()))
    outer = in_model_thread(lambda n: inner(n=n))
    with ThreadPoolExecutor(4) as callers:
        numbers, threads = zip(*callers.map(outer, range(50)), strict=True)
    assert list(numbers) == list(range(50))
    assert {thread.name for thread in threads} == {"models"}
    assert len(set(threads)) == 1


def test_a_fault_reaches_the_caller_and_the_next_call_works():
    divide = in_model_thread(lambda n: 6 / n)
    with pytest.raises(ZeroDivisionError):
        divide(0)
    assert divide(3) == 2


def test_models_keep_to_one_core_only_while_the_cores_are_shared():
    threads = in_model_thread(torch.get_num_threads)
    usual = threads()
    with sharing_the_cores():
        with sharing_the_cores():
            pass
        assert threads() == 1
    assert threads() == usual
