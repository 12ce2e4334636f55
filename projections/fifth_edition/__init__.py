"""Fifth edition Hit Points, as the server and its clients meet them."""

from scarlog.domain.fifth_edition import GAME
from scarlog.projections.fifth_edition import views
from scarlog.projections.fifth_edition.keepsakes import KEEPSAKES
from scarlog.projections.fifth_edition.narration import NARRATOR
from scarlog.projections.fifth_edition.sample import SAMPLE
from scarlog.projections.fifth_edition.screen import SCREEN
from scarlog.projections.rulebook import Rulebook

RULEBOOK = Rulebook(
    title="Fifth edition Hit Points",
    # The licence asks for these very words.
    credit='This work includes material from the System Reference Document 5.2.1 ("SRD 5.2.1") by Wizards '
    "of the Coast LLC, available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under the "
    "Creative Commons Attribution 4.0 International License, available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode.",
    game=GAME,
    narrator=NARRATOR,
    effects=views.EFFECTS,
    actor_view=views.actor_view,
    scene_view=views.scene_view,
    screen=SCREEN,
    sample=SAMPLE,
    keepsakes=KEEPSAKES,
)
