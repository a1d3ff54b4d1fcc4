# The public names. `__init__.py` reads this list, and imports each when it is first used.
from dicesim.batch.diff import Diff as Diff
from dicesim.batch.gate.check_report import Report as Report
from dicesim.batch.store.stored import load as load
from dicesim.errors import InputError as InputError
from dicesim.errors import ResultWarning as ResultWarning
from dicesim.lab.explorer import Explorer as Explorer
from dicesim.reports.page import Page as Page
from dicesim.studies.catalogue import list_games as list_games
from dicesim.studies.odds import Odds as Odds
from dicesim.studies.replay.replay_result import Replay as Replay
from dicesim.studies.results.result import Findings as Findings
from dicesim.studies.results.result import Result as Result
from dicesim.studies.verify.verification import Verification as Verification
from dicesim.verbs.balancing import *
from dicesim.verbs.designing import *
from dicesim.verbs.playing import *
from dicesim.verbs.storing import *

__version__: str
