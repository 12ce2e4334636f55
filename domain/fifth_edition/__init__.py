"""Hit Points, as in the System Reference Document 5.2.1. See `docs/fifth-edition.md` for its credit."""

from scarlog.domain import scenes
from scarlog.domain.actors import RemoveActor
from scarlog.domain.fifth_edition import attacks, combat, conditions, d20, damage, dying, healing, roster
from scarlog.domain.fifth_edition.state import Creature
from scarlog.domain.game import Game
from scarlog.domain.turns import TurnScene
from scarlog.domain.values import MAX_SIDES

GAME = Game(
    actor=Creature,
    scene=TurnScene,
    prompts=[damage.SavePrompt, damage.ConcentrationPrompt, dying.DeathPrompt, conditions.CheckPrompt],
    add_actor=roster.AddCreature,
    commands=[
        *(roster.SetCreature, RemoveActor, damage.DealDamage, attacks.Attack, d20.Save, dying.Stabilise),
        *(healing.Heal, healing.GiveTemporary, healing.ShortRest, healing.LongRest),
        *(conditions.AddCondition, conditions.Concentrate, conditions.CallCheck, scenes.EndScene),
    ],
    events=[
        *(damage.DamageDealt, damage.DamageTaken, attacks.AttackRolled, d20.Tested),
        *(dying.DeathSavesMarked, dying.Stabilised, dying.Healed),
        *(
            healing.AidGiven,
            healing.TemporarySet,
            healing.Rested,
            conditions.ConditionResisted,
            scenes.SceneEnded,
        ),
    ],
    purposes=dict.fromkeys(["attack", "save", "check", "death", "concentration", "initiative"], 20)
    | dict.fromkeys(["damage", "healing", "temporary"], MAX_SIDES),
    turns=combat.FifthTurns(),
)
