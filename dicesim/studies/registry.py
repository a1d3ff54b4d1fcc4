"""The studies of balance, by name."""

from dicesim.studies.impact import Impact
from dicesim.studies.metagame import Metagame
from dicesim.studies.robustness import Robustness
from dicesim.studies.run.inquiry import Inquiry
from dicesim.studies.sensitivity import Sensitivity
from dicesim.studies.skill import Skill
from dicesim.studies.tune import Tune

STUDIES: dict[str, type[Inquiry]] = {
    study.name: study for study in (Sensitivity, Impact, Tune, Metagame, Skill, Robustness)
}
