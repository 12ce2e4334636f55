"""The No-Dice System, as the server and its clients meet it."""

from scarlog.domain.no_dice import GAME
from scarlog.projections.no_dice import views
from scarlog.projections.no_dice.keepsakes import KEEPSAKES
from scarlog.projections.no_dice.narration import NARRATOR
from scarlog.projections.no_dice.sample import SAMPLE
from scarlog.projections.no_dice.screen import SCREEN
from scarlog.projections.rulebook import Rulebook

RULEBOOK = Rulebook(
    title="The No-Dice System",
    credit="The No-Dice System is its author's work, at joshuaderoos.com/nodice. Scarlog is unofficial.",
    game=GAME,
    narrator=NARRATOR,
    effects=views.EFFECTS,
    actor_view=views.actor_view,
    scene_view=views.scene_view,
    screen=SCREEN,
    sample=SAMPLE,
    keepsakes=KEEPSAKES,
    prompt_view=views.prompt_view,
)
