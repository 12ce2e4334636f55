"""Dino-Pirates of Ninja Island, as the server and its clients meet it."""

from scarlog.domain.dino_pirates import GAME
from scarlog.projections.dino_pirates import views
from scarlog.projections.dino_pirates.keepsakes import KEEPSAKES
from scarlog.projections.dino_pirates.narration import NARRATOR
from scarlog.projections.dino_pirates.sample import SAMPLE
from scarlog.projections.dino_pirates.screen import SCREEN
from scarlog.projections.rulebook import Rulebook

RULEBOOK = Rulebook(
    title="Dino-Pirates of Ninja Island",
    credit="Dino-Pirates of Ninja Island is by Corey Reid, of Scratch Factory. Scarlog is unofficial.",
    game=GAME,
    narrator=NARRATOR,
    effects=views.EFFECTS,
    actor_view=views.actor_view,
    scene_view=views.scene_view,
    screen=SCREEN,
    sample=SAMPLE,
    keepsakes=KEEPSAKES,
)
