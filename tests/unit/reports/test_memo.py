from infra.postgres.reports.memo import Memo


async def test_memo_computes_what_it_lacks_and_forgets_the_least_recently_used():
    memo, computed = Memo(capacity=6), []

    async def recall(words):
        async def compute(missing):
            computed.extend(missing)
            return [list(word) for word in missing]

        return await memo.recall({word: word for word in words.split()}, compute)

    assert await recall("aa bb") == [["a", "a"], ["b", "b"]]
    assert await recall("cc aa") == [["c", "c"], ["a", "a"]]
    await recall("aa")
    await recall("bb")

    assert computed == ["aa", "bb", "cc", "bb"]
