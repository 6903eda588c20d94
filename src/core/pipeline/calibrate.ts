import { MarginError } from '../errors'
import { quotedList } from '../phrases'
import type { FitSettings, FitWarning } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import { classPairs, type FittedClasses, type Sigmoid } from '../tasks/fitted-target'
import type { ClassTarget } from '../tasks/target'
import type { Work } from '../work'
import { type FitContext, type FoldScores, scoreFolds } from './folds'
import { fitSigmoid } from './platt'

const CALIBRATION_FOLDS = 5
const LEAST_ROWS_TO_CALIBRATE = 5

export interface Calibrated {
  calibration: Sigmoid[] | null
  warnings: FitWarning[]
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
  if (scarce.length > 0) {
    return without(
      `there are too few rows to calibrate them. Each class needs ${LEAST_ROWS_TO_CALIBRATE} training rows, and ${quotedList(scarce)} ${scarce.length > 1 ? 'have' : 'has'} fewer`
    )
  }
  const splits = calibrationSplits(context, rows, settings)
  const folds = work.stopping ? [] : await scoreFolds(context, splits, settings, work)
  if (work.stopping || folds.some((fold) => fold.scores && !fold.converged))
    return without('the fits that calibrate them did not finish')

  const samples = scoresByPair(context.target, fittedTarget, folds)
  if (samples.some((sides) => sides.some((side) => side.length < 2))) {
    return without('the folds left too few rows of some class to calibrate them')
  }
  const calibration = samples.map(([negatives, positives]) => fitSigmoid(negatives, positives))
  const flat = classPairs(fittedTarget.classes.length).find((_, machine) => calibration[machine].slope === 0)
  if (!flat) return { calibration, warnings: [] }
  const names = quotedList(flat.map((label) => fittedTarget.classes[label]))
  const message = `On unseen rows the scores do not tell ${names} apart, so the probabilities between them are just their shares of the rows.`
  return { calibration, warnings: [{ code: 'flat-probabilities', message, remedies: [turnOff] }] }
}

/** None where the rows are all of one group or one moment, which costs the probabilities but not the model. */
function calibrationSplits({ table, target }: FitContext, rows: Int32Array, settings: FitSettings): Split[] {
  try {
    return foldSplits(table, target, rows, settings, CALIBRATION_FOLDS)
  } catch (error) {
    if (error instanceof MarginError) return []
    throw error
  }
}

const turnOff = { label: 'Turn probabilities off', change: { probability: false, threshold: null } }

function without(cause: string): Calibrated {
  return {
    calibration: null,
    warnings: [
      {
        code: 'no-probabilities',
        message: `This model gives no probabilities: ${cause}.`,
        remedies: [turnOff]
      }
    ]
  }
}

/** For each machine, the out-of-fold scores of its negative class's rows and of its positive class's. */
function scoresByPair(
  target: ClassTarget,
  fittedTarget: FittedClasses,
  folds: FoldScores[]
): [number[], number[]][] {
  const pairs = classPairs(fittedTarget.classes.length)
  const samples = pairs.map((): [number[], number[]] => [[], []])
  const machineOf = new Map(pairs.map((pair, machine) => [pair.join(), machine]))
  for (const { fittedTarget: own, scores, split } of folds) {
    if (!scores || own.task !== 'classify') continue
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
