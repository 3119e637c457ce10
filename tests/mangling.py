"""Damage for the fuzz tests."""

from hypothesis import strategies as st


def mangled(text):
    scraps = st.sampled_from(
        ["", "0", "-", "9999999", "1e308", "nan", "inf", ".", ",", '"', "[", "{", "\n", "\0", "9" * 5000]
    ) | st.text(max_size=3)
    edits = st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 6), scraps), min_size=1, max_size=3)

    def apply(chosen):
        result = text
        for at, length, scrap in chosen:
            result = result[:at] + scrap + result[at + length :]
        return result

    return edits.map(apply)
