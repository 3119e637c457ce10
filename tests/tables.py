"""Tables with every oddity that the reader has a rule for, in any mixture."""

from hypothesis import strategies as st

COLUMNS = ("time", "left", "right")
NUMBERS = ["0", "12", "-3", "+4", "1.5", ".5", "5.", "-0", "1e3", "2.5E-2", "0.1234567890123456789", "\N{MINUS SIGN}7"]
WORDS = ["true", "FALSE", "", "-", "\N{MINUS SIGN}", "NA", "n/a", "NaN", "null", "1_0", "\N{ARABIC-INDIC DIGIT TWO}"]
MISTAKES = ["#N/A", "#WERT!", "##", "1,5", "1.2.3", "1e999", "inf", "1 2", "1, 5", "1#", "e", "-true", "true\0", '1"']
LABELS = ["", "a", "Turn #1", "#1", "#N/A", "é", '5" gap', '"a, b; c | d"', '"say ""a, b"""', '"', '""', "\xa0#", "7"]
COMMENTS = ["#", "# a, b; 1 2", "#TODO", "#Lap 1", "## a", "#7,8,9", "#¡VALOR!", '# 5" "a', "#A \xa0", "#N/A", "#Ü"]
CELL_FORMATS = ["{}", "{}", "{}", " {}", "{}  ", '"{}"', ' "{}" ', '" {} "', "\t{}", '\t"{}"', "{}\xa0", '"{}"0', '"{}']


@st.composite
def tables(draw):
    choose = draw(st.randoms(use_true_random=True))
    separator = choose.choice(",;\t| ")
    names = [*COLUMNS, *["note", "lap #"][: choose.randrange(3)]]
    choose.shuffle(names)
    mark = choose.choice("..,") if separator != "," else "."
    oddness = choose.choice([0.01, 0.05, 0.2])

    def cell(name):
        if name not in COLUMNS:
            text = choose.choice(LABELS) if choose.random() < 4 * oddness else "a"
        elif choose.random() < oddness:
            text = choose.choice(choose.choice([WORDS, WORDS, MISTAKES]))
        else:
            text = choose.choice(NUMBERS).replace(".", mark)
        return choose.choice(CELL_FORMATS).format(text) if choose.random() < 2 * oddness else text

    def line():
        cells = [cell(name) for name in names]
        row = separator.join(cells)
        comment = choose.choice(["", " ", "\t", separator]) + choose.choice(COMMENTS)
        odd_lines = [
            "",
            separator * choose.randrange(6),
            separator.join(names),
            separator.join(cells[:-1]),
            row + separator * choose.randrange(3) + choose.choice(["", "", " ", '""', "1"]),
            row + comment,
            comment,
            comment + separator + row,
        ]
        return choose.choice(odd_lines) if choose.random() < 0.4 else row

    lines = [
        choose.choice(["", "My run", "# by me"]),
        separator.join(names),
        *(line() for _ in range(choose.randrange(14))),
    ]
    return choose.choice(["\n", "\r\n", "\r"]).join(lines)
