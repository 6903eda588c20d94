// Fits and batch prediction, against scikit-learn and oneDAL on the same prepared matrix.
import { takeMatrixRows } from '#core/numeric/matrix'
import { maxCacheBytes } from '#core/svm/parallel/workers'
import { computeScores } from '#core/svm/simd/scoring'
import type { Engine } from '#core/svm/engine'

import { unattended } from '#core/work'
import { createEngine } from '#operations/threads/engine'
import { geometricMean, medianSeconds, type Bench } from '../support/bench'
import { timeTraining, type CommandFit } from '../support/command'
import { loadProblem } from '../support/datasets'
import { fitCases, type FitCase } from '../support/fit-cases'
import { runPeer } from '../support/python'
import {
  checkSpeedUp,
  checkTarget,
  formatMegabytes,
  formatRatio,
  formatSeconds,
  startTable
} from '../support/report'

const predictedRows = 4000
const objectiveTolerance = 2e-4

interface PeerFit {
  seconds: number
  /** Null for a peer on Windows. */
  peakBytes: number | null
  dualObjective: number
  predictSeconds?: number
}

interface CaseResult extends FitCase {
  margin: CommandFit
  /** The time to fit again in a process that has fitted before, as the window does. */
  warmSeconds: number
  predictSeconds: number | null
  scikit: PeerFit | null
  oneDal: PeerFit | null
}

async function measure(bench: Bench, engine: Engine, fitCase: FitCase): Promise<CaseResult> {
  const { dataset, kernel, cost, group } = fitCase
  const problem = await loadProblem(dataset, { kernel, cost })
  const margin = timeTraining(dataset, '--kernel', kernel, '-C', String(cost))
  const svm = await engine.train(problem, unattended)
  const warmSeconds = await medianSeconds(() => engine.train(problem, unattended), 5, 1)
  const predictRows = group === 'rbf' && cost === 1 ? Math.min(predictedRows, problem.matrix.rows) : 0
  const batch = takeMatrixRows(problem.matrix, [...Array(predictRows).keys()])
  // A copy of the model has no cached scorer, so each run includes packing its vectors.
  const predictSeconds = predictRows
    ? await medianSeconds(() => computeScores({ ...svm }, batch), 5, 1)
    : null
  const request = { problem, cacheMegabytes: maxCacheBytes / 2 ** 20 }
  const scikit = runPeer<PeerFit>(bench, 'fit.py', { ...request, peer: 'scikit-learn', predictRows })
  const oneDal =
    kernel === 'rbf' && process.arch === 'x64'
      ? runPeer<PeerFit>(bench, 'fit.py', { ...request, peer: 'oneDAL', predictRows: 0 })
      : null
  return { ...fitCase, margin, warmSeconds, predictSeconds, scikit, oneDal }
}

function objectiveError({ dualObjective }: { dualObjective: number }, scikit: PeerFit | null): number {
  return scikit ? dualObjective / scikit.dualObjective - 1 : 0
}

/**
 * Returns how many times as fast Margin is. It is NaN if a time is missing, or if either fit ended at another
 * objective.
 */
function speedUp({ margin, scikit }: CaseResult, peer: PeerFit | null): number {
  const isComparable = (fit: PeerFit | CommandFit): boolean =>
    Math.abs(objectiveError(fit, scikit)) <= objectiveTolerance
  return peer && isComparable(peer) && isComparable(margin) ? peer.seconds / margin.fitSeconds : NaN
}

function reportDetails(results: CaseResult[]): void {
  const percent = (fit: PeerFit | CommandFit | null, scikit: PeerFit | null): string =>
    fit && scikit ? `${(100 * objectiveError(fit, scikit)).toFixed(4)}%` : '–'
  const printRow = startTable(
    'Peak memory; dual objective',
    'Margin',
    'scikit-learn',
    'oneDAL',
    'Margin, off by',
    'oneDAL, off by'
  )
  for (const { name, margin, scikit, oneDal } of results) {
    const memory = [margin, scikit, oneDal].map((fit) => formatMegabytes(fit?.peakBytes))
    printRow(name, ...memory, percent(margin, scikit), percent(oneDal, scikit))
  }
}

function reportPrediction(results: CaseResult[]): number[] {
  const predicted = results.filter(({ predictSeconds }) => predictSeconds)
  if (predicted.length === 0) return []
  const printRow = startTable(`Predicting ${predictedRows} rows`, 'Margin', 'scikit-learn', 'ratio')
  return predicted.map(({ name, predictSeconds, scikit }) => {
    const speed = (scikit?.predictSeconds ?? NaN) / (predictSeconds ?? NaN)
    printRow(name, formatSeconds(predictSeconds), formatSeconds(scikit?.predictSeconds), formatRatio(speed))
    return speed
  })
}

function reportTargets(results: CaseResult[], prediction: number[]): void {
  const speedUpsAgainst = (peer: 'scikit' | 'oneDal', group: FitCase['group'], cost?: number): number[] =>
    results
      .filter((result) => result.group === group && result.cost === (cost ?? result.cost))
      .map((result) => speedUp(result, result[peer]))
      .filter(Number.isFinite)
  const isAtSameOptimum = ({ margin, scikit }: CaseResult): boolean =>
    margin.converged && Math.abs(objectiveError(margin, scikit)) <= objectiveTolerance
  console.log()
  checkTarget(
    'Every fit converged, and within 0.02% of scikit-learn’s dual objective where it ran',
    results.every(isAtSameOptimum)
  )
  checkSpeedUp('RBF against scikit-learn, geometric mean', geometricMean(speedUpsAgainst('scikit', 'rbf')), 9)
  checkSpeedUp('RBF against scikit-learn, worst case', Math.min(...speedUpsAgainst('scikit', 'rbf')), 2)
  checkSpeedUp('RBF against oneDAL, geometric mean', geometricMean(speedUpsAgainst('oneDal', 'rbf')), 1.5)
  checkSpeedUp(
    'Categories and 0/1 against scikit-learn, geometric mean',
    geometricMean(speedUpsAgainst('scikit', 'categories')),
    7
  )
  checkSpeedUp('The same against oneDAL', geometricMean(speedUpsAgainst('oneDal', 'categories')), 4)
  checkSpeedUp(
    'Linear at C = 100 against scikit-learn, worst case',
    Math.min(...speedUpsAgainst('scikit', 'linear', 100)),
    50
  )
  checkSpeedUp('Batch prediction against scikit-learn, geometric mean', geometricMean(prediction), 10)
}

export default async function fit(bench: Bench): Promise<void> {
  const engine = createEngine()
  engine.warmUp()
  const results: CaseResult[] = []
  const printRow = startTable('Fit', 'Margin', 'warm', 'command', 'scikit-learn', 'ratio', 'oneDAL', 'ratio')
  for (const fitCase of fitCases(bench)) {
    const result = await measure(bench, engine, fitCase)
    const { name, margin, warmSeconds, scikit, oneDal } = result
    const peers = [scikit, oneDal].flatMap((peer) => [
      formatSeconds(peer?.seconds),
      formatRatio(speedUp(result, peer))
    ])
    printRow(name, ...[margin.fitSeconds, warmSeconds, margin.commandSeconds].map(formatSeconds), ...peers)
    results.push(result)
  }
  await engine.close()
  if (results.length === 0) return
  reportDetails(results)
  reportTargets(results, reportPrediction(results))
}
