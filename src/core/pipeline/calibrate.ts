import { MarginError } from '../errors'
import type { FitSettings } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import { classPairs, type DecisionRule, type FittedClasses } from '../tasks/fitted-target'
import { type ClassTarget, LEAST_CLASS_ROWS } from '../tasks/target'
import type { Work } from '../work'
import { fitFolds, type FoldFit } from './folds'
import type { FitNote } from './notes'
import { fitSigmoid } from './platt'
import type { FitContext } from './training'

export const CALIBRATION_FOLDS = 5

export interface Calibrated extends Pick<DecisionRule, 'calibration' | 'labelWeights'> {
  notes: FitNote[]
}

/** Fits each machine's sigmoid on scores of rows that the scoring machine had not seen. */
export async function calibrate(
  context: FitContext & { target: ClassTarget },
  rows: Int32Array,
  fittedTarget: FittedClasses,
  settings: FitSettings,
  work: Work
): Promise<Calibrated> {
  const { classes, counts, weights } = fittedTarget
  const isAmple = (label: number): boolean => counts[label] >= LEAST_CLASS_ROWS
  const scarce = { classes: classes.filter((_, label) => !isAmple(label)), least: LEAST_CLASS_ROWS }
  if (classes.length - scarce.classes.length < 2)
    return without({ code: 'no-probabilities', cause: 'rows', ...scarce })
  const splits = calibrationSplits(context, rows, settings)
  const folds = await fitFolds(context, splits, () => settings, work)
  if (work.stopping || folds.some((fold) => fold.scores && !fold.converged))
    return without({ code: 'no-probabilities', cause: 'unfinished' })

  const samples = scoresByPair(context.target, fittedTarget, splits, folds)
  const pairs = classPairs(classes.length)
  if (pairs.some((pair, machine) => pair.every(isAmple) && samples[machine].some((side) => side.length < 2)))
    return without({ code: 'no-probabilities', cause: 'folds' })
  // With few scores of a class, or none, Platt's imagined rows keep the sigmoid near the classes' shares.
  const calibration = samples.map((sides) => {
    const [negatives, positives] = sides.map((side) => side.map(({ score }) => score))
    return fitSigmoid(
      negatives,
      positives,
      sides.flat().map(({ weight }) => weight)
    )
  })
  const flat = pairs.find((pair, machine) => pair.every(isAmple) && calibration[machine].slope === 0)
  const notes: FitNote[] = flat
    ? [{ code: 'flat-probabilities', classes: flat.map((label) => classes[label]) }]
    : []
  if (scarce.classes.length > 0) notes.push({ code: 'rough-probabilities', ...scarce })
  // A rough probability times the huge weight that balances a few rows would take other classes' rows at random.
  const heaviest = Math.max(...weights.filter((_, label) => isAmple(label)))
  return { calibration, labelWeights: weights.map((weight) => Math.min(weight, heaviest)), notes }
}

const without = (note: FitNote): Calibrated => ({ calibration: null, notes: [note] })

/** None where the rows are all of one group or one moment, which costs the probabilities or the ranges but not the model. */
export function calibrationSplits(
  { table, target }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  folds = CALIBRATION_FOLDS
): Split[] {
  try {
    return foldSplits(table, target, rows, settings, folds)
  } catch (error) {
    if (error instanceof MarginError) return []
    throw error
  }
}

interface ScoredRow {
  score: number
  weight: number
}

/** For each machine, the out-of-fold scores of its negative class's rows and of its positive class's. */
function scoresByPair(
  target: ClassTarget,
  fittedTarget: FittedClasses,
  splits: Split[],
  folds: FoldFit[]
): ScoredRow[][][] {
  const pairs = classPairs(fittedTarget.classes.length)
  const samples = pairs.map((): ScoredRow[][] => [[], []])
  const machineOf = new Map(pairs.map((pair, machine) => [pair.join(), machine]))
  for (const { fittedTarget: own, scores, fold } of folds) {
    const split = splits[fold]
    if (!scores || !hasClasses(own)) continue
    const positions = Map.groupBy(
      split.test.keys(),
      (position) => target.classes[target.labels[split.test[position]]]
    )
    const ownPairs = classPairs(own.classes.length)
    ownPairs.forEach((pair, ownMachine) => {
      const names = pair.map((label) => own.classes[label])
      const machine = machineOf.get(names.map((name) => fittedTarget.classes.indexOf(name)).join()) ?? -1
      names.forEach((name, side) => {
        for (const position of positions.get(name) ?? [])
          samples[machine][side].push({
            score: scores[position * ownPairs.length + ownMachine],
            weight: target.weights?.[split.test[position]] ?? 1
          })
      })
    })
  }
  return samples
}
