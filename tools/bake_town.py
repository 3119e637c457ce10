"""`python -m tools.bake_town` makes the built-in town again. That retires every time and score set there."""

from models.towns.build import build_town
from models.towns.file import town_source
from models.towns.finding import BUILT_IN_FILE
from models.towns.generator import generate_map

SEED = "7"

if __name__ == "__main__":
    BUILT_IN_FILE.write_text(town_source(build_town(generate_map(SEED))).text, "utf-8", newline="\n")
    print(f"Wrote {BUILT_IN_FILE}")
