// The one-vs-one decision of core/tasks/one-vs-one.ts, as an extra layer with a column for each class.
import { logOddsExpression } from '#core/tasks/class-rule'
import type { Sigmoid } from '#core/tasks/fitted-target'
import { type OneVsOneDecision, TIE_BREAK_DIVISOR } from '#core/tasks/one-vs-one'
import type { OutputSettings } from '#core/tasks/task'
import { machinesByClass, type SignedMachine } from '../layout'
import type { Dialect, NamedColumn, OutputLayers } from './dialect'
import { greatest, lookUp, sum } from './expressions'
import { printRule, type RuleInputs } from './rule-expression'

const ALIAS = 'classes'

export function oneVsOne(
  sql: Dialect,
  { classes, calibration, labelWeights }: OneVsOneDecision,
  inputs: RuleInputs,
  { classScores }: OutputSettings
): OutputLayers {
  const classMachines = machinesByClass(classes.length)
  // A class's strength is its votes or, with calibration, its probability before all are scaled to add up to 1.
  const strengthColumns = classMachines.map((machines, label): NamedColumn => [
    `c${label}`,
    calibration ? coupledShare(sql, machines, calibration, inputs) : votes(machines, inputs)
  ])
  const voteColumns = classScores
    ? classMachines.map((machines, label): NamedColumn => [`v${label}`, votes(machines, inputs)])
    : []
  const qualify = ([name]: NamedColumn): string => `${ALIAS}.${name}`
  const strengths = strengthColumns.map(qualify)

  const weighted = strengths.map((strength, label) =>
    labelWeights ? `${sql.number(labelWeights[label])} * ${strength}` : strength
  )
  const classByStrength = weighted.map((strength, label): [string, string] => [
    strength,
    sql.text(classes[label])
  ])
  const prediction = lookUp(greatest(sql, weighted), classByStrength, 'NULL')
  const probabilities = calibration ? strengths.map((strength) => `${strength} / ${sum(strengths)}`) : []
  return {
    layers: [{ alias: ALIAS, columns: [...strengthColumns, ...voteColumns] }],
    outputs: [prediction, ...voteColumns.map(qualify), ...probabilities]
  }
}

/** Prints one class's wins, plus the fraction that breaks ties. */
function votes(machines: SignedMachine[], { scores }: RuleInputs): string {
  const wins = machines.map(({ machine, sign }) => {
    const comparison = sign > 0 ? '>' : '<='
    return `CASE WHEN ${scores[machine]} ${comparison} 0 THEN 1 ELSE 0 END`
  })
  const scoresInFavour = machines.map(({ machine, sign }) =>
    sign > 0 ? scores[machine] : `-${scores[machine]}`
  )
  return `${sum(wins)} + atan(${sum(scoresInFavour)}) / ${TIE_BREAK_DIVISOR}`
}

/** Prints 1 / (1 + the sum of the odds against one class). */
function coupledShare(
  sql: Dialect,
  machines: SignedMachine[],
  calibration: Sigmoid[],
  inputs: RuleInputs
): string {
  const oddsAgainst = machines.map(({ machine, sign }) => {
    const logOdds = printRule(sql, logOddsExpression(calibration[machine], { op: 'score', machine }), inputs)
    return sign > 0 ? `exp(-${logOdds})` : `exp(${logOdds})`
  })
  return `1 / (1 + ${sum(oddsAgainst)})`
}
