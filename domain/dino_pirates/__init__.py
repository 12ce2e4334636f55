"""The damage rules of Dino-Pirates of Ninja Island, one file to a chapter."""

from scarlog.domain.actors import RemoveActor
from scarlog.domain.dino_pirates import (
    attacks,
    checks,
    combat,
    conviction,
    dying,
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
    *("initiative", "strength", "craft", "medicine", "reroll"),
]

GAME = Game(
    actor=Combatant,
    scene=DinoScene,
    prompts=[
        saves.SavePrompt,
        recovery.RecoveryPrompt,
        rerolls.RerollPrompt[saves.SavePrompt | recovery.RecoveryPrompt],
    ],
    add_actor=roster.AddCombatant,
    commands=[
        *(roster.SetCombatant, RemoveActor),
        *(overrides.SetBox, overrides.AddMark, overrides.SetAbilityDamage),
        *(attacks.Attack, saves.Save, rerolls.Keep, rerolls.Reroll),
        *(recovery.Recover, recovery.GrantRecovery, recovery.Determination, recovery.DamageAbility),
        *(conviction.SpendConviction, conviction.AwardConviction),
        *(combat.KeepTurn, dying.Strain, dying.ActNormally, dying.Stabilise),
        *(scenes.EndScene, scenes.LeaveScene, scenes.EnterScene),
        *(objects.BreakObject, objects.Repair),
    ],
    events=[
        *(attacks.AttackMade, saves.DamageIgnored, to_hit.AttackRolled, to_hit.AttackJudged),
        *(saves.SaveRolled, rerolls.Rerolled, checks.CheckRolled),
        *(marks.MarkAdded, marks.MarkConverted, marks.MarkRecovered, marks.RowsCleared, marks.CarryOverOwed),
        *(recovery.RecoveryRolled, recovery.AbilityDamaged, recovery.AbilityRecovered),
        *(conviction.ConvictionGained, conviction.ConvictionSpent, conviction.SceneRaised),
        *(combat.InitiativeRolled, combat.SceneEntered, combat.TurnLost, combat.TurnRegained),
        *(dying.Strained, dying.ActingNormally, dying.Stabilised),
        *(scenes.SceneEnded, scenes.SceneLeft, scene_end.CarriedOver),
        *(objects.WorkBegun, objects.Repaired),
        *(overrides.RowSet, overrides.AbilityDamageSet),
    ],
    purposes=dict.fromkeys(_PURPOSES, 20),
    turns=combat.DinoTurns(),
)
