import { MarginError } from '../errors'
import { foldSplits, type Split } from '../evaluate/split'
import { quotedList } from '../wording'
import type { Work } from '../work'
import { type FoldScores, scoreFolds, type Study } from './fold-scores'
import { type ClassOutcome, classPairs, type FitWarning, type Sigmoid } from './model'
import { fitSigmoid } from './platt'
import type { FitSettings } from './settings'
import type { ClassTarget } from './target'

const CALIBRATION_FOLDS = 5
const LEAST_ROWS_TO_CALIBRATE = 5

export interface Calibrated {
  calibration: Sigmoid[] | null
  warnings: FitWarning[]
}

/** Fits each machine's sigmoid on scores of rows that the scoring machine had not seen. */
export async function calibrate(
  study: Study & { target: ClassTarget },
  rows: Int32Array,
  outcome: ClassOutcome,
  settings: FitSettings,
  work: Work
): Promise<Calibrated> {
  const scarce = outcome.classes.filter((_, label) => outcome.counts[label] < LEAST_ROWS_TO_CALIBRATE)
  if (scarce.length > 0) {
    return without(
      `there are too few rows to calibrate them. Each class needs ${LEAST_ROWS_TO_CALIBRATE} training rows, and ${quotedList(scarce)} ${scarce.length > 1 ? 'have' : 'has'} fewer`
    )
  }
  const splits = calibrationSplits(study, rows, settings)
  const folds = work.stopping ? [] : await scoreFolds(study, splits, settings, work)
  if (work.stopping || folds.some((fold) => fold.scores && !fold.converged))
    return without('the fits that calibrate them did not finish')

  const samples = scoresByPair(study.target, outcome, folds)
  if (samples.some((sides) => sides.some((side) => side.length < 2))) {
    return without('the folds left too few rows of some class to calibrate them')
  }
  const calibration = samples.map(([negatives, positives]) => fitSigmoid(negatives, positives))
  const flat = classPairs(outcome.classes.length).find((_, machine) => calibration[machine].slope === 0)
  if (!flat) return { calibration, warnings: [] }
  const names = quotedList(flat.map((label) => outcome.classes[label]))
  const message = `On unseen rows the scores do not tell ${names} apart, so the probabilities between them are just their shares of the rows.`
  return { calibration, warnings: [{ code: 'flat-probabilities', message, remedies: [turnOff] }] }
}

/** None where the rows are all of one group or one moment, which costs the probabilities but not the model. */
function calibrationSplits({ table, target }: Study, rows: Int32Array, settings: FitSettings): Split[] {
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
  outcome: ClassOutcome,
  folds: FoldScores[]
): [number[], number[]][] {
  const pairs = classPairs(outcome.classes.length)
  const samples = pairs.map((): [number[], number[]] => [[], []])
  const machineOf = new Map(pairs.map((pair, machine) => [pair.join(), machine]))
  for (const { outcome: own, scores, split } of folds) {
    if (!scores || own.task !== 'classify') continue
    const positions = Map.groupBy(
      split.test.keys(),
      (position) => target.classes[target.labels[split.test[position]]]
    )
    const ownPairs = classPairs(own.classes.length)
    ownPairs.forEach((pair, ownMachine) => {
      const names = pair.map((label) => own.classes[label])
      const machine = machineOf.get(names.map((name) => outcome.classes.indexOf(name)).join()) ?? -1
      names.forEach((name, side) => {
        for (const position of positions.get(name) ?? [])
          samples[machine][side].push(scores[position * ownPairs.length + ownMachine])
      })
    })
  }
  return samples
}
