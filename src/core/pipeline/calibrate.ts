// Turns scores into probabilities, by fitting a sigmoid to each machine's out-of-fold scores.
import type { Split } from '../splits/split'
import { classPairs, type DecisionRule, predictedClasses, type Sigmoid } from '../tasks/fitted-target'
import { MIN_CLASS_ROWS } from '../tasks/target'
import type { Work } from '../work'
import { type FoldFit, hasUnfinishedFold } from './folds'
import type { FitNote } from './notes'
import { fitSigmoid } from './platt'
import type { RuleFoldsSource } from './rule-folds'
import type { SolvedFit } from './training'

export interface CalibrationResult extends Pick<DecisionRule, 'calibration' | 'labelWeights'> {
  notes: FitNote[]
}

interface ScoredRow {
  score: number
  weight: number
}

/** One machine's out-of-fold scores, split by the rows' true class. */
type MachineSample = [negatives: ScoredRow[], positives: ScoredRow[]]

/**
 * Fits each machine's sigmoid by cross-validation, so that every score comes from a fit that did not train on that row.
 */
export async function calibrate(
  solved: SolvedFit<'classify'>,
  getFolds: RuleFoldsSource,
  work: Work
): Promise<CalibrationResult> {
  const { classes, counts, weights } = solved.fittedTarget
  const hasEnoughRows = (label: number): boolean => counts[label] >= MIN_CLASS_ROWS
  const scarce = { classes: classes.filter((_, label) => !hasEnoughRows(label)), least: MIN_CLASS_ROWS }
  if (classes.length - scarce.classes.length < 2)
    return uncalibrated({ code: 'no-probabilities', cause: 'rows', ...scarce })

  const { splits, fits: folds } = await getFolds(work)
  if (work.stopping || hasUnfinishedFold(folds))
    return uncalibrated({ code: 'no-probabilities', cause: 'unfinished' })

  // Only machines whose two classes both have enough rows are checked. Where a class has few scores or none, Platt's
  // smoothing of the targets keeps the sigmoid close to the class proportions.
  const samples = collectSamples(solved, splits, folds)
  const pairs = classPairs(classes.length)
  const mainMachines = [...pairs.keys()].filter((machine) => pairs[machine].every(hasEnoughRows))
  if (mainMachines.some((machine) => samples[machine].some((side) => side.length < 2)))
    return uncalibrated({ code: 'no-probabilities', cause: 'folds' })
  const calibration = samples.map(fitSigmoidToSample)

  const notes: FitNote[] = []
  const flatMachine = mainMachines.find((machine) => calibration[machine].slope === 0)
  if (flatMachine !== undefined)
    notes.push({ code: 'flat-probabilities', classes: pairs[flatMachine].map((label) => classes[label]) })
  if (scarce.classes.length > 0) notes.push({ code: 'rough-probabilities', ...scarce })
  if (solved.settings.labelBy === 'likeliest') return { calibration, notes }

  // A class with few rows has an imprecise probability and, when balanced, a huge weight. The product of the two would
  // often win for rows of other classes, so the weight is capped.
  const maxWeight = Math.max(...weights.filter((_, label) => hasEnoughRows(label)))
  return { calibration, labelWeights: weights.map((weight) => Math.min(weight, maxWeight)), notes }
}

function uncalibrated(reason: FitNote): CalibrationResult {
  return { calibration: null, notes: [reason] }
}

function fitSigmoidToSample([negatives, positives]: MachineSample): Sigmoid {
  const scoresOf = (side: ScoredRow[]): number[] => side.map(({ score }) => score)
  const weights = [...negatives, ...positives].map(({ weight }) => weight)
  return fitSigmoid(scoresOf(negatives), scoresOf(positives), weights)
}

/** Gathers a sample for each machine. A fold may lack some classes, so its machines are matched by their classes. */
function collectSamples(
  { target, fittedTarget }: SolvedFit<'classify'>,
  splits: Split[],
  folds: FoldFit[]
): MachineSample[] {
  const pairs = classPairs(fittedTarget.classes.length)
  const samples = pairs.map((): MachineSample => [[], []])
  const machineByPair = new Map(pairs.map((pair, machine) => [pair.join(), machine]))
  for (const { fittedTarget: foldTarget, scores, fold } of folds) {
    if (!scores) continue
    const testRows = splits[fold].test
    const positionsByClass = Map.groupBy(testRows.keys(), (at) => target.classes[target.labels[testRows[at]]])
    const foldClasses = predictedClasses(foldTarget)
    const foldPairs = classPairs(foldClasses.length)
    for (const [foldMachine, foldPair] of foldPairs.entries()) {
      const names = foldPair.map((label) => foldClasses[label])
      const pair = names.map((name) => fittedTarget.classes.indexOf(name))
      const sample = samples[machineByPair.get(pair.join()) ?? -1]
      for (const [side, name] of names.entries()) {
        for (const position of positionsByClass.get(name) ?? []) {
          const score = scores[position * foldPairs.length + foldMachine]
          sample[side].push({ score, weight: target.weights?.[testRows[position]] ?? 1 })
        }
      }
    }
  }
  return samples
}
