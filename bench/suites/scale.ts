// How the solver scales with threads and rows, and how near the kernel tile comes to the processor's peak.
import { availableParallelism } from 'node:os'
import { cacheBudgetBytes } from '#core/svm/parallel/workers'
import { estimateSeconds } from '#core/svm/parallel/estimate'
import { gammaLikeRbf } from '#core/svm/kernel'
import { Heap } from '#core/svm/simd/heap'
import { packRows } from '#core/svm/simd/packing'
import { panelsFor } from '#core/svm/simd/space'
import { unattended } from '#core/work'
import { createEngine } from '#operations/threads/engine'
import { timed, type Bench } from '../support/bench'
import { runCommand, timeTraining } from '../support/command'
import { findDataset, loadProblem } from '../support/datasets'
import { generateDataset } from '../support/generated'
import { megabytes, ratio, seconds, table, target, verdict } from '../support/report'

function threads(bench: Bench): void {
  const fashion = findDataset(bench, 'fashion')
  const cases = [
    { name: '30,000 × 20, rbf', dataset: generateDataset(bench, { rows: 30_000, numbers: 20 }) },
    ...(fashion ? [{ name: 'fashion, rbf', dataset: fashion }] : [])
  ]
  const row = table('Threads', 'one', 'two', 'ratio')
  const ratios = cases.map(({ name, dataset }) => {
    const [one, two] = ['1', '2'].map((count) => timeTraining(dataset, '--threads', count).fitSeconds)
    row(name, seconds(one), seconds(two), ratio(one / two))
    return one / two
  })
  if (availableParallelism() > 1) target('Two threads against one, worst case', Math.min(...ratios), 1.6)
}

function longLinear(bench: Bench): void {
  const row = table('Linear, 20 columns', 'fit', 'a million rows', 'command', 'peak memory')
  const [quarter, whole] = [250_000, 1_000_000].map((rows) => {
    const fit = timeTraining(generateDataset(bench, { rows, numbers: 20 }), '--kernel', 'linear')
    const times = [fit.fitSeconds, (1e6 * fit.fitSeconds) / rows, fit.commandSeconds].map(seconds)
    row(`${rows.toLocaleString('en')} rows`, ...times, megabytes(fit.peakBytes))
    return fit
  })
  const power = Math.log(whole.fitSeconds / quarter.fitSeconds) / Math.log(4)
  verdict(
    `Time grows as rows^${power.toFixed(2)} (at most 1.25 counts as linear)`,
    power <= 1.25 && whole.converged
  )
  verdict(`A million rows take ${megabytes(whole.peakBytes)} (target under 1.5 GB)`, whole.peakBytes < 1.5e9)
}

/** The fit's memory is the command's peak, less its peak when it reads the same file and fits a few rows. */
async function longRbf(bench: Bench): Promise<void> {
  const dataset = generateDataset(bench, { rows: 100_000, numbers: 20 })
  const problem = await loadProblem(dataset)
  const fit = timeTraining(dataset)
  const rest = runCommand(
    'train',
    dataset.path,
    '--target',
    dataset.target,
    '--folds',
    '0',
    '--sample',
    '100'
  )
  const used = fit.peakBytes - rest.peakBytes
  const allowed = cacheBudgetBytes + 3 * problem.matrix.values.byteLength
  table(
    'RBF, 20 columns',
    'fit',
    'estimate',
    'peak memory',
    'of it the fit'
  )(
    '100,000 rows',
    ...[fit.fitSeconds, estimateSeconds(problem)].map(seconds),
    ...[fit.peakBytes, used].map(megabytes)
  )
  verdict(
    `The fit stays within the cache and three times the matrix, ${megabytes(allowed)}`,
    fit.converged && used <= allowed
  )
}

/** What a slider does: C or γ moves by a tenth, and the fit starts from the last. */
async function refit(bench: Bench): Promise<void> {
  const problem = await loadProblem(generateDataset(bench, { rows: 1000, numbers: 2 }))
  const engine = createEngine()
  const row = table('Refit of 1,000 × 2', 'median')
  for (const slider of ['C', 'γ']) {
    let svm = await engine.train(problem, unattended)
    let factor = 1
    const move = async (): Promise<void> => {
      factor *= 1.1
      const change =
        slider === 'C' ? { cost: factor } : { kernel: { kind: 'rbf', gamma: factor / 4 } as const }
      svm = await engine.train({ ...problem, ...change }, unattended, { warmStart: svm })
    }
    row(`moving ${slider}`, seconds(await timed(move, 25)))
  }
  await engine.close()
}

/** For one kernel value between rows of so many numbers. */
async function secondsPerValue(bench: Bench, kind: 'rbf' | 'laplace', numbers: number): Promise<number> {
  const { matrix } = await loadProblem(generateDataset(bench, { rows: 2048, numbers }))
  const heap = new Heap()
  const { fillRows } = heap.routines
  const kernel = { kind, gamma: gammaLikeRbf(kind, 1 / numbers) }
  const { space, addresses } = packRows(heap, matrix, { kernel, precision: 'single', centred: true })
  const panels = space.panels(addresses)
  const rows = heap.words(64)
  for (let row = 0; row < rows.length; row++) rows[row] = heap.allocate(4 * matrix.rows + 64)
  const fill = (): number =>
    fillRows(space.address, panels, 0, panelsFor(matrix.rows), addresses.byteOffset, rows.byteOffset, 64)
  return (await timed(fill, 200)) / (64 * matrix.rows)
}

async function laplace(bench: Bench): Promise<void> {
  const row = table('One kernel value, in ns', 'RBF', 'Laplace', 'ratio (target 1.3)')
  for (const numbers of [2, 10, 20, 100, 784]) {
    const rbf = await secondsPerValue(bench, 'rbf', numbers)
    const own = await secondsPerValue(bench, 'laplace', numbers)
    row(`${numbers} columns`, ...[1e9 * rbf, 1e9 * own, own / rbf].map((figure) => figure.toFixed(2)))
  }
}

/** The peak is measured too: the same multiply-adds with every operand in a register. */
async function tile(bench: Bench): Promise<void> {
  const { multiplyAddsOnly } = new Heap().routines
  const peak = 1e8 / (await timed(() => multiplyAddsOnly(1e8 / 48), 50))
  const reached = 784 / (await secondsPerValue(bench, 'rbf', 784))
  const gigaflops = (rate: number): string => ((2 * rate) / 1e9).toFixed(1)
  table('Kernel tile, one core', 'GFLOP/s', '128-bit peak', 'share')(
    'rbf, 784 columns',
    gigaflops(reached),
    gigaflops(peak),
    `${Math.round((100 * reached) / peak)}%`
  )
}

export default async function scale(bench: Bench): Promise<void> {
  const parts = { refit, tile, laplace, threads, 'long linear': longLinear, 'long rbf': longRbf }
  for (const [name, part] of Object.entries(parts)) if (bench.wants(name)) await part(bench)
}
