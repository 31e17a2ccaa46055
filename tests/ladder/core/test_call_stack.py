from resource import RUSAGE_THREAD, getrusage

from ladder.core.call_stack import roomy_stack

ROWS = 1000


def cell():
    pass


def rows_at(depth):
    if depth:
        rows_at(depth - 1)
    else:
        for _ in range(ROWS):
            cell()


def test_no_depth_of_a_request_gets_new_memory_for_each_call():
    def view(request):
        before = getrusage(RUSAGE_THREAD).ru_minflt
        for depth in range(400):
            rows_at(depth)
        return getrusage(RUSAGE_THREAD).ru_minflt - before

    assert roomy_stack(view)(None) < ROWS / 2
