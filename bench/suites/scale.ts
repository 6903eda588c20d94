// How the solver scales with threads and rows, and how near the kernel tile comes to the processor's peak.
import { availableParallelism } from 'node:os'
import { maxCacheBytes } from '#core/svm/parallel/workers'
import { estimateSeconds } from '#core/svm/parallel/estimate'
import { gammaLikeRbf } from '#core/svm/kernel'
import { Heap } from '#core/svm/simd/heap'
import { packRows } from '#core/svm/simd/packing'
import { panelsFor } from '#core/svm/simd/space'
import { unattended } from '#core/work'
import { createEngine } from '#operations/threads/engine'
import { medianSeconds, type Bench } from '../support/bench'
import { runCommand, timeTraining } from '../support/command'
import { findDataset, loadProblem } from '../support/datasets'
import { generateDataset } from '../support/generated'
import {
  checkSpeedUp,
  checkTarget,
  formatMegabytes,
  formatRatio,
  formatSeconds,
  startTable
} from '../support/report'

function measureThreads(bench: Bench): void {
  const fashion = findDataset(bench, 'fashion')
  const cases = [
    { name: '30,000 × 20, rbf', dataset: generateDataset(bench, { rows: 30_000, numbers: 20 }) },
    ...(fashion ? [{ name: 'fashion, rbf', dataset: fashion }] : [])
  ]
  const printRow = startTable('Threads', 'one', 'two', 'ratio')
  const ratios = cases.map(({ name, dataset }) => {
    const [one, two] = ['1', '2'].map((count) => timeTraining(dataset, '--threads', count).fitSeconds)
    printRow(name, formatSeconds(one), formatSeconds(two), formatRatio(one / two))
    return one / two
  })
  if (availableParallelism() > 1)
    checkSpeedUp('Two threads against one, worst case', Math.min(...ratios), 1.6)
}

function measureLongLinear(bench: Bench): void {
  const printRow = startTable('Linear, 20 columns', 'fit', 'a million rows', 'command', 'peak memory')
  const [quarter, million] = [250_000, 1_000_000].map((rows) => {
    const fit = timeTraining(generateDataset(bench, { rows, numbers: 20 }), '--kernel', 'linear')
    const times = [fit.fitSeconds, (1e6 * fit.fitSeconds) / rows, fit.commandSeconds].map(formatSeconds)
    printRow(`${rows.toLocaleString('en')} rows`, ...times, formatMegabytes(fit.peakBytes))
    return fit
  })
  const power = Math.log(million.fitSeconds / quarter.fitSeconds) / Math.log(4)
  checkTarget(
    `Time grows as rows^${power.toFixed(2)} (at most 1.25 counts as linear)`,
    power <= 1.25 && million.converged
  )
  checkTarget(
    `A million rows take ${formatMegabytes(million.peakBytes)} (target under 1.5 GB)`,
    million.peakBytes < 1.5e9
  )
}

/** The fit's memory is the command's peak, minus its peak when it reads the same file and fits a few rows. */
async function measureLongRbf(bench: Bench): Promise<void> {
  const dataset = generateDataset(bench, { rows: 100_000, numbers: 20 })
  const problem = await loadProblem(dataset)
  const fit = timeTraining(dataset)
  const baseline = runCommand(
    'train',
    dataset.path,
    '--target',
    dataset.target,
    '--folds',
    '0',
    '--sample',
    '100'
  )
  const fitBytes = fit.peakBytes - baseline.peakBytes
  const allowedBytes = maxCacheBytes + 3 * problem.matrix.values.byteLength
  const printRow = startTable('RBF, 20 columns', 'fit', 'estimate', 'peak memory', 'of it the fit')
  printRow(
    '100,000 rows',
    ...[fit.fitSeconds, estimateSeconds(problem)].map(formatSeconds),
    ...[fit.peakBytes, fitBytes].map(formatMegabytes)
  )
  checkTarget(
    `The fit stays within the cache and three times the matrix, ${formatMegabytes(allowedBytes)}`,
    fit.converged && fitBytes <= allowedBytes
  )
}

/** Times what a slider does: C or γ moves by a tenth, and the fit starts from the last. */
async function measureRefit(bench: Bench): Promise<void> {
  const problem = await loadProblem(generateDataset(bench, { rows: 1000, numbers: 2 }))
  const engine = createEngine()
  const printRow = startTable('Refit of 1,000 × 2', 'median')
  for (const slider of ['C', 'γ']) {
    let svm = await engine.train(problem, unattended)
    let factor = 1
    const move = async (): Promise<void> => {
      factor *= 1.1
      const change =
        slider === 'C' ? { cost: factor } : { kernel: { kind: 'rbf', gamma: factor / 4 } as const }
      svm = await engine.train({ ...problem, ...change }, unattended, { warmStart: svm })
    }
    printRow(`moving ${slider}`, formatSeconds(await medianSeconds(move, 25)))
  }
  await engine.close()
}

/** Times one kernel value between rows with `numbers` numeric columns. */
async function secondsPerValue(bench: Bench, kind: 'rbf' | 'laplace', numbers: number): Promise<number> {
  const { matrix } = await loadProblem(generateDataset(bench, { rows: 2048, numbers }))
  const heap = new Heap()
  const { fillKernelRows } = heap.routines
  const kernel = { kind, gamma: gammaLikeRbf(kind, 1 / numbers) }
  const { space, addresses } = packRows(heap, matrix, { kernel, precision: 'single', centred: true })
  const panels = space.packPanels(addresses)
  const rows = heap.words(64)
  for (let row = 0; row < rows.length; row++) rows[row] = heap.allocate(4 * matrix.rows + 64)
  const fill = (): number =>
    fillKernelRows(
      space.address,
      panels,
      0,
      panelsFor(matrix.rows),
      addresses.byteOffset,
      rows.byteOffset,
      64
    )
  return (await medianSeconds(fill, 200)) / (64 * matrix.rows)
}

async function measureLaplace(bench: Bench): Promise<void> {
  const printRow = startTable('One kernel value, in ns', 'RBF', 'Laplace', 'ratio (target 1.3)')
  for (const numbers of [2, 10, 20, 100, 784]) {
    const rbfSeconds = await secondsPerValue(bench, 'rbf', numbers)
    const laplaceSeconds = await secondsPerValue(bench, 'laplace', numbers)
    printRow(
      `${numbers} columns`,
      ...[1e9 * rbfSeconds, 1e9 * laplaceSeconds, laplaceSeconds / rbfSeconds].map((figure) =>
        figure.toFixed(2)
      )
    )
  }
}

/**
 * Compares the kernel tile with the processor's peak, which is the same multiply-adds with every operand in a register.
 */
async function measureTile(bench: Bench): Promise<void> {
  const { multiplyAddsOnly } = new Heap().routines
  const peak = 1e8 / (await medianSeconds(() => multiplyAddsOnly(1e8 / 48), 50))
  const reached = 784 / (await secondsPerValue(bench, 'rbf', 784))
  const gigaflops = (rate: number): string => ((2 * rate) / 1e9).toFixed(1)
  const printRow = startTable('Kernel tile, one core', 'GFLOP/s', '128-bit peak', 'share')
  printRow('rbf, 784 columns', gigaflops(reached), gigaflops(peak), `${Math.round((100 * reached) / peak)}%`)
}

export default async function scale(bench: Bench): Promise<void> {
  const parts = {
    refit: measureRefit,
    tile: measureTile,
    laplace: measureLaplace,
    threads: measureThreads,
    'long linear': measureLongLinear,
    'long rbf': measureLongRbf
  }
  for (const [name, part] of Object.entries(parts)) if (bench.wants(name)) await part(bench)
}
