from cli.generator import generate, write


async def test_the_log_tells_of_an_upload_a_confirmation_and_a_replacement_in_both_languages(desk, alpha):
    first = await desk.load(alpha, write(generate(1, account="60")), "а.xlsx")
    await desk.rest.post(f"/documents/{(await desk.rest.document(first))['id']}/confirm")
    await desk.load(alpha, write(generate(2, account="60")), "б.xlsx")

    told = await desk.sql(
        "SELECT description, description_ru FROM audit_log WHERE description LIKE '%«а.xlsx»%' ORDER BY sequence"
    )

    assert [tuple(each) for each in told] == [
        ("Uploaded «а.xlsx».", "Загружен файл «а.xlsx»."),
        ("Confirmed account 60 of «а.xlsx».", "Подтверждён документ по счёту 60 из файла «а.xlsx»."),
        (
            "«б.xlsx» replaced 1 document(s) of «а.xlsx». A confirmed document was replaced.",
            "«б.xlsx» заменил документы файла «а.xlsx»: 1. Заменён подтверждённый документ.",
        ),
    ]
