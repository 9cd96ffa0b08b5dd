"""The product beside its references, in the same run and on the same data. docs/performance.md has the figures.

The rounds of the two sides alternate, and a ratio is taken round by round. The files come from the generator:
accounts, counterparties and contracts in xlsx as 1C writes it, no two files of a quarter alike. `--workbook FILE`
recognises a real export too. `--quick` checks the work at tiny sizes, whose times mean nothing.

`recognition`: Bytes to the result's JSON, with hierarchy and checks. Then the command `oborotka parse`, on an
    XlsxWriter workbook with a label and six numbers a row. Reference: python-calamine and openpyxl reading the
    cells' values and nothing else. The full load runs once. Checked: rows and leaf sums are the generator's; in a
    real export, every sum check holds.
`formats`: The same for each format, and for a stray far cell, a long run of spaces and many pasted reports.
    Reference: a tenth of the size. Checked: the count of rows, and no failed check.
`pages`: `oborotka parse` in processor time and peak memory, on copies of a printed report, simulated scans and a
    blank picture. Reference: `pdftotext -bbox`, and Tesseract with both languages on one thread. Checked: the count
    of rows and no failed check, a scan's first turnover, and the refusal of the blank one.
`mapping`: The result's JSON to a committed document, with its slot, file status and outcome. Reference: ready rows
    into a table of the same columns and indexes, with foreign keys: `insert().values()` in batches of 250, on at
    most 10,000 rows; COPY of ready bytes, in the faster of text and binary. Checked: status, row count and the six
    leaf sums of every file.
`quarter_close`: Four clients upload over HTTP to one API and one worker, until every company's books are stored.
    Reference: one process: openpyxl, then `insert().values()` into a table of 10 columns with no index, on 60 of
    the files, before the close and after it. Checked: status, row count and the six leaf sums of every file, and
    the books' sums.
`round_trips`: A part of the close, with a relay in front of Postgres that counts each wait, `BEGIN` and `COMMIT`
    too. Checked: status, row count and the six leaf sums of every file, and the books' sums.
`workers`: A part of the close with two workers. Reference: one worker. Checked: status, row count and the six leaf
    sums of every file, and the books' sums.
`replay`: The command `oborotka replay`. Reference: one worker with only the mapper and the books, over the same
    results. Both times include the process's start. Checked: the sums, and every table keeps its row versions.
    Then `oborotka verify`, against the replay.
`latency`: Upload over HTTP to `PROCESSED`, seen by asking Postgres every 3 ms: after an uneven pause, then with
    none. Reference: the same use cases called in one process, on real Postgres and S3. Checked: the sums.
`contention`: Small files, one after another, while a large one of the same company is in work, or while a new
    company has every stored file re-mapped. Reference: the same on the idle system. Checked: the sums.
`growth`: The stages called directly at ten times the size. Reference: the smaller size. The stored files are copies
    of one of 100 rows. Checked: the sums.
`memory`: Resident memory of new processes, sampled every 20 ms, until the books are ready. Reference: the same
    processes after one small file. Checked: the sums.
`paging`: `GET /documents/{id}/entries` with `after_row`, to the last byte, token check included. Reference: the
    same columns through asyncpg. Each side picks one of the equal documents at random. Checked: both give the same
    rows and amounts.
`group_reports`: A page of 100 over HTTP. The books come from one journal, and each new file plants a difference.
    Reference: one query over `reporting.ledger`. Checked: both find that difference and no other. Then the same
    through the commands, and signing, comparing two closes and the pack.
`group_growth`: The first report in a new process, for five times the companies, each trading with ten. Reference: the
    smaller group.
`console_pages`: From the change of address to the painted frame with nothing left loading, on the second and later
    visits. Reference: the page's slowest request, as the browser times it. Checked: no request or script fails.
`export`: From Postgres to the file's last byte, in processor time. Reference: XlsxWriter in constant memory, with
    no formats. Checked: the debit turnover. Then a large period over HTTP, to its first byte.
`crowd`: The API with many or stalled clients. Reference: the same without them. Checked: every listener hears of
    every file; a stalled download ends whole. Then the changes between two large documents. Reference: reading
    their rows through asyncpg.
`postings`: Matching two cards in memory. Reference: sorting the same postings. Checked: only the planted amount
    stays open. Then three users open one large pair over HTTP. Reference: one user, and a page of a small pair.
"""
