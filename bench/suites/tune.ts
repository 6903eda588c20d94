// A 7 × 7 grid in five folds, against scikit-learn's GridSearchCV on all cores with the same grid and folds.
import { planFit } from '#core/pipeline/fit'
import { prepareTraining } from '#core/pipeline/training'
import { buildInitialGrid } from '#core/search/grid'
import { defaultSearchOptions } from '#core/search/options'
import { foldSplits } from '#core/splits/split'
import { localEngine } from '#core/svm/parallel/local-engine'
import { maxCacheBytes } from '#core/svm/parallel/workers'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import { type Bench, medianSeconds } from '../support/bench'
import { runCommand } from '../support/command'
import {
  type Dataset,
  type DatasetName,
  findDataset,
  loadTable,
  textbook,
  textbookFlags
} from '../support/datasets'
import { runPeer } from '../support/python'
import { checkSpeedUp, checkTarget, formatRatio, formatSeconds, startTable } from '../support/report'

/**
 * `speedUp` is the target. The first table is too small for its time to say much, but shows in seconds that the
 * accuracies agree.
 */
const cases: { name: DatasetName; speedUp: number | null }[] = [
  { name: 'breast-cancer', speedUp: null },
  { name: 'spam', speedUp: 6 },
  { name: 'churn', speedUp: 6 }
]
const FOLDS = 5
const MAX_POINTS_APART = 0.5

interface Grid {
  seconds: number
  candidates: { C: number; gamma: number; score: number }[]
}

/**
 * Margin's time covers the whole command: start-up, reading the file, the search and the final fit. The peer's
 * time covers only `fit`.
 */
async function measure(bench: Bench, dataset: Dataset): Promise<{ margin: Grid; peer: Grid | null }> {
  const source = await loadTable(dataset)
  const choices = { ...textbook, target: dataset.target, holdout: 0 }
  const completed = await completeSettings(source, choices, unattended)
  const { table: data, settings, target, trainingRows } = planFit(source, completed.settings, localEngine)
  const [{ costs, gammas }] = buildInitialGrid(
    prepareTraining(data, target, trainingRows, settings),
    settings,
    defaultSearchOptions
  )

  // With cross-validation off, the search still uses five folds, and is not repeated inside them.
  const flags = [
    '--holdout=0',
    '--folds=0',
    '--search-rows=all',
    `--costs=${costs.join()}`,
    `--gammas=${gammas.join()}`,
    '--json'
  ]
  let output = ''
  const runTune = (): void => {
    output = runCommand('tune', dataset.path, '--target', dataset.target, ...textbookFlags, ...flags).output
  }
  const time = await medianSeconds(runTune, 3, 10)
  const { candidates } = (JSON.parse(output) as { search: Grid }).search

  const { matrix, formulation, preparation } = prepareTraining(data, target, trainingRows, {
    ...settings,
    scale: 'none'
  })
  const positions = new Map(Array.from(trainingRows, (row, position) => [row, position]))
  const peer = runPeer<Grid>(bench, 'grid_search.py', {
    matrix,
    formulation,
    costs,
    gammas,
    tolerance: settings.tolerance,
    cacheMegabytes: maxCacheBytes / 2 ** 20,
    numberColumns: preparation.features.filter(({ type }) => type !== 'category').map(({ start }) => start),
    testRows: foldSplits(data, target, trainingRows, { ...settings, folds: FOLDS }).map(({ test }) =>
      test.map((row) => positions.get(row) ?? -1)
    )
  })
  return { margin: { seconds: time, candidates }, peer }
}

/** Returns the largest difference in any cell's accuracy, or NaN if Margin has none for a cell. */
function pointsApart(margin: Grid, peer: Grid): number {
  const marginAccuracy = (C: number, gamma: number): number =>
    margin.candidates.find((cell) => cell.C === C && cell.gamma === gamma)?.score ?? NaN
  return (
    100 *
    Math.max(...peer.candidates.map(({ C, gamma, score }) => Math.abs(marginAccuracy(C, gamma) - score)))
  )
}

export default async function tune(bench: Bench): Promise<void> {
  const best = (grid: Grid | null): string =>
    grid ? `${(100 * Math.max(...grid.candidates.map(({ score }) => score))).toFixed(2)}%` : '–'
  const printRow = startTable(
    '7 × 7 grid, 5 folds',
    'Margin',
    'GridSearchCV',
    'ratio',
    'best',
    'its best',
    'points apart'
  )
  const verdicts: (() => void)[] = []
  for (const { name, speedUp } of cases) {
    const dataset = bench.wants(name) ? findDataset(bench, name) : null
    if (!dataset) continue
    const { margin, peer } = await measure(bench, dataset)
    const speed = peer ? peer.seconds / margin.seconds : NaN
    const apart = peer ? pointsApart(margin, peer) : NaN
    printRow(
      name,
      formatSeconds(margin.seconds),
      formatSeconds(peer?.seconds),
      formatRatio(speed),
      best(margin),
      best(peer),
      peer ? apart.toFixed(2) : '–'
    )
    if (peer)
      verdicts.push(() =>
        checkTarget(
          `${name}: every cell within ${MAX_POINTS_APART} points of GridSearchCV`,
          apart <= MAX_POINTS_APART
        )
      )
    if (speedUp) verdicts.push(() => checkSpeedUp(`${name} against GridSearchCV`, speed, speedUp))
  }
  console.log()
  for (const printVerdict of verdicts) printVerdict()
}
