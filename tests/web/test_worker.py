import asyncio

from dying import dies_the_first_times

from affray.web.worker import Failure, Worker


def test_a_worker_that_dies_says_so_and_tries_each_task_once_more(tmp_path):
    async def answer(times):
        tally, heard = tmp_path / "tally", asyncio.Queue()
        tally.write_text("")
        worker.ask("channel", heard.put_nowait, dies_the_first_times, tally, times)
        return await asyncio.wait_for(heard.get(), 120)

    async def answers():
        return [await answer(2), await answer(1)]

    deaths = []
    with Worker(niceness=0) as worker:
        worker.on_death = lambda: deaths.append(1)
        failure, result = asyncio.run(answers())
    assert isinstance(failure, Failure)
    assert "stopped twice" in failure
    assert (result, len(deaths)) == ("done", 3)
