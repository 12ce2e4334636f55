"""The damage rules of Dino-Pirates of Ninja Island, one file to a chapter."""

from typing import Any, get_args

from scarlog.domain.actors import RemoveActor
from scarlog.domain.dino_pirates import (
    abilities,
    attacks,
    checks,
    combat,
    conditions,
    conviction,
    dying,
    hazards,
    hits,
    marks,
    objects,
    overrides,
    recovery,
    rerolls,
    roster,
    saves,
    scene_end,
    scenes,
    to_hit,
)
from scarlog.domain.dino_pirates.state import Combatant, DinoScene
from scarlog.domain.game import Game

_PURPOSES = [
    *("save", "attack", "confirm", "recovery", "conviction", "dying"),
    *("initiative", "strength", "craft", "medicine", "reroll", "check", "resilience", "miss_chance"),
]
_Awaited = saves.SavePrompt | recovery.RecoveryPrompt | hazards.CheckPrompt | dying.DyingPrompt


def _as_then_played(command: dict[str, Any]) -> dict[str, Any]:
    """In version 0 nobody was flat-footed, and fallen minions recovered. An amend must not change that."""
    then: dict[str, Any] = {"start_combat": {"flat_footed": False}, "end_scene": {"fallen": "recover"}}
    return {**command, **then.get(command["type"], {})}


GAME = Game(
    actor=Combatant,
    scene=DinoScene,
    prompts=[*get_args(_Awaited), rerolls.RerollPrompt[_Awaited | hazards.Resilience]],
    add_actor=roster.AddCombatant,
    commands=[
        *(roster.SetCombatant, RemoveActor),
        *(overrides.SetBox, overrides.AddMark, overrides.SetAbilityDamage),
        *(attacks.Attack, saves.Save, rerolls.Keep, rerolls.Reroll),
        *(recovery.Recover, recovery.GrantRecovery, recovery.Determination, recovery.Heal),
        *(abilities.DamageAbility, conditions.AddCondition, hazards.CallCheck, hazards.Fatigue),
        *(conviction.SpendConviction, conviction.AwardConviction),
        *(combat.KeepTurn, dying.Strain, dying.ActNormally, dying.Stabilise),
        *(scenes.EndScene, scenes.LeaveScene, scenes.EnterScene),
        *(objects.BreakObject, objects.Repair),
    ],
    events=[
        *(attacks.AttackMade, saves.DamageIgnored, to_hit.AttackRolled, to_hit.AttackJudged),
        *(saves.SaveRolled, rerolls.Rerolled, checks.CheckRolled),
        *(marks.MarkAdded, marks.MarkConverted, marks.MarkRecovered, marks.RowsCleared, marks.CarryOverOwed),
        *(recovery.RecoveryRolled, recovery.HealingGiven, recovery.Regenerated, hits.DamageChanged),
        *(abilities.AbilityDamaged, abilities.AbilityRecovered, abilities.Poisoned, abilities.PoisonSpent),
        *(conviction.ConvictionGained, conviction.ConvictionSpent, conviction.SceneRaised),
        *(combat.InitiativeRolled, combat.SceneEntered, combat.TurnLost, combat.TurnRegained),
        *(dying.Strained, dying.ActingNormally, dying.Stabilised),
        *(scenes.SceneEnded, scenes.SceneLeft, scenes.LeftLying, scene_end.CarriedOver),
        *(objects.WorkBegun, objects.Repaired),
        *(overrides.RowSet, overrides.AbilityDamageSet),
    ],
    purposes=dict.fromkeys(_PURPOSES, 20),
    turns=combat.DinoTurns(),
    upcasters=[_as_then_played],
)
