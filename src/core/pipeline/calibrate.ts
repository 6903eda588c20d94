import { MarginError } from '../errors'
import type { FitSettings } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import { classPairs, type FittedClasses, type Sigmoid } from '../tasks/fitted-target'
import type { ClassTarget } from '../tasks/target'
import type { Work } from '../work'
import { fitFolds, type FoldFit } from './folds'
import type { FitNote } from './notes'
import { fitSigmoid } from './platt'
import type { FitContext } from './training'

const CALIBRATION_FOLDS = 5
const LEAST_ROWS_TO_CALIBRATE = 5

export interface Calibrated {
  calibration: Sigmoid[] | null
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
  const scarce = fittedTarget.classes.filter(
    (_, label) => fittedTarget.counts[label] < LEAST_ROWS_TO_CALIBRATE
  )
  if (scarce.length > 0)
    return without({
      code: 'no-probabilities',
      cause: 'rows',
      classes: scarce,
      least: LEAST_ROWS_TO_CALIBRATE
    })
  const splits = calibrationSplits(context, rows, settings)
  const folds = await fitFolds(context, splits, () => settings, work)
  if (work.stopping || folds.some((fold) => fold.scores && !fold.converged))
    return without({ code: 'no-probabilities', cause: 'unfinished' })

  const samples = scoresByPair(context.target, fittedTarget, splits, folds)
  if (samples.some((sides) => sides.some((side) => side.length < 2)))
    return without({ code: 'no-probabilities', cause: 'folds' })
  const calibration = samples.map(([negatives, positives]) => fitSigmoid(negatives, positives))
  const flat = classPairs(fittedTarget.classes.length).find((_, machine) => calibration[machine].slope === 0)
  const classes = flat?.map((label) => fittedTarget.classes[label])
  return { calibration, notes: classes ? [{ code: 'flat-probabilities', classes }] : [] }
}

const without = (note: FitNote): Calibrated => ({ calibration: null, notes: [note] })

/** None where the rows are all of one group or one moment, which costs the probabilities but not the model. */
function calibrationSplits({ table, target }: FitContext, rows: Int32Array, settings: FitSettings): Split[] {
  try {
    return foldSplits(table, target, rows, settings, CALIBRATION_FOLDS)
  } catch (error) {
    if (error instanceof MarginError) return []
    throw error
  }
}

/** For each machine, the out-of-fold scores of its negative class's rows and of its positive class's. */
function scoresByPair(
  target: ClassTarget,
  fittedTarget: FittedClasses,
  splits: Split[],
  folds: FoldFit[]
): [number[], number[]][] {
  const pairs = classPairs(fittedTarget.classes.length)
  const samples = pairs.map((): [number[], number[]] => [[], []])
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
          samples[machine][side].push(scores[position * ownPairs.length + ownMachine])
      })
    })
  }
  return samples
}
