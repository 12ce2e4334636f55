"""The damage rules of the No-Dice System."""

from scarlog.domain import scenes
from scarlog.domain.actors import RemoveActor
from scarlog.domain.game import Game
from scarlog.domain.no_dice import damage, decks, roster
from scarlog.domain.no_dice.state import Character, NoDiceScene
from scarlog.domain.turns import Turns

GAME = Game(
    actor=Character,
    scene=NoDiceScene,
    prompts=[damage.AllocatePrompt],
    add_actor=roster.AddCharacter,
    commands=[
        *(roster.SetCharacter, roster.SetStats, roster.AddCondition, RemoveActor),
        *(damage.DealDamage, damage.Allocate, damage.Heal),
        *(decks.SetDeck, decks.DrawAction, scenes.EndScene),
    ],
    events=[
        *(damage.DamageDealt, damage.PointsTaken, damage.PointsHealed, damage.SpreadReplaced, damage.Injured),
        *(damage.ConditionsTaken, decks.DeckSet, decks.ActionDrawn, scenes.SceneEnded),
    ],
    turns=Turns(),
)
