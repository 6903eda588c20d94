// Long tables on a basis, against scikit-learn's Nystroem features with LinearSVC on the same split.
import { encodeRows } from '#core/features/encode'
import { valuesAt } from '#core/numeric/arrays'
import { planFit } from '#core/pipeline/fit'
import { prepareTraining, problemFor } from '#core/pipeline/training'
import { estimateSeconds } from '#core/svm/parallel/estimate'
import { localEngine } from '#core/svm/parallel/local-engine'
import { hasClasses } from '#core/tasks/by-task'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import type { Bench } from '../support/bench'
import { runJson } from '../support/command'
import { type Dataset, loadTable } from '../support/datasets'
import { generateDataset } from '../support/generated'
import { runPeer } from '../support/python'
import {
  checkSpeedUp,
  checkTarget,
  formatMegabytes,
  formatRatio,
  formatSeconds,
  startTable
} from '../support/report'

const BASIS = 1000
const TEST_ROWS = 50_000

interface Fit {
  seconds: number
  accuracy: number
  peakBytes: number | null
  commandSeconds?: number
}

const holdoutOf = (rowCount: number): number => TEST_ROWS / (rowCount + TEST_ROWS)

function marginFit({ path, target }: Dataset, rowCount: number): Fit {
  const flags = ['--basis', String(BASIS), '--holdout', String(holdoutOf(rowCount)), '--folds', '0']
  type TrainOutput = { fitSeconds: number; verdict: string; holdout: { accuracy: number } }
  const { output, peakBytes, seconds } = runJson<TrainOutput>(
    'train',
    path,
    '--target',
    target,
    '--no-refit',
    ...flags
  )
  if (output.verdict !== 'optimal') throw new Error(`The fit of ${rowCount} rows is ${output.verdict}.`)
  return { seconds: output.fitSeconds, accuracy: output.holdout.accuracy, peakBytes, commandSeconds: seconds }
}

async function peerFit(bench: Bench, dataset: Dataset, rowCount: number): Promise<Fit | null> {
  const data = await loadTable(dataset)
  const choices = { target: dataset.target, holdout: holdoutOf(rowCount), basis: BASIS }
  const { settings } = await completeSettings(data, choices, unattended)
  const { target, trainingRows, holdoutRows } = planFit(data, settings, localEngine)
  const training = prepareTraining(data, target, trainingRows, settings)
  const problem = problemFor(training, settings)
  console.log(`Margin’s estimate for ${rowCount} rows: ${formatSeconds(estimateSeconds(problem))}`)
  const test = encodeRows(training.preparation, data, holdoutRows)
  const truth = hasClasses(target) ? valuesAt(target.labels, holdoutRows) : null
  return runPeer<Fit>(bench, 'nystroem.py', { problem, test, truth })
}

export default async function basis(bench: Bench): Promise<void> {
  const datasetOf = (rowCount: number): Dataset =>
    generateDataset(bench, { rows: rowCount + TEST_ROWS, numbers: 20 })
  const dataset = datasetOf(200_000)
  const margin = marginFit(dataset, 200_000)
  const peer = await peerFit(bench, dataset, 200_000)
  const million = marginFit(datasetOf(1_000_000), 1_000_000)
  const printRow = startTable('20 columns, a basis of 1,000', 'fit', 'command', 'accuracy', 'peak memory')
  const fits = { '200,000 rows': margin, '200,000, scikit-learn': peer, '1,000,000 rows': million }
  for (const [name, fit] of Object.entries(fits)) {
    if (!fit) continue
    printRow(
      name,
      formatSeconds(fit.seconds),
      formatSeconds(fit.commandSeconds),
      `${(100 * fit.accuracy).toFixed(2)}%`,
      formatMegabytes(fit.peakBytes)
    )
  }
  if (peer) {
    checkSpeedUp('Against scikit-learn', peer.seconds / margin.seconds, 6)
    checkTarget('At most 0.3 points less accurate', margin.accuracy >= peer.accuracy - 0.003)
  }
  const growth = million.seconds / margin.seconds
  checkTarget(`Five times the rows take ${formatRatio(growth)} the time (target at most 6×)`, growth <= 6)
  checkTarget('A million rows take under 2 GB', (million.peakBytes ?? Infinity) < 2e9)
}
