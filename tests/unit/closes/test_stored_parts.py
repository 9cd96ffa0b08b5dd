from domain.closes.reports.stored import packed, unpacked


async def test_a_part_reads_the_same_whether_it_was_stored_packed_or_plain():
    json = b"[" + b'"60.01",' * 100 + b"null]"

    stored = await packed({"lines": json, "consolidation": json})

    assert len(stored["lines"]) < len(json) and stored["consolidation"] == json
    assert unpacked(stored["lines"]) == unpacked(json) == json
