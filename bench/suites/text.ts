// From a column of texts to a certified linear model, on words and word pairs.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { widthOf } from '#core/numeric/matrix'
import { seededRandom } from '#core/numeric/random'
import { formatCount } from '#core/phrases'
import { allRows, cellAt, columnNamed } from '#core/table/table'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import { createEngine } from '#operations/threads/engine'
import { trainModel } from '#operations/train'
import { type Bench, median } from '../support/bench'
import { runCommand } from '../support/command'
import { type Dataset, findDataset, loadTable, textbook, textbookFlags } from '../support/datasets'
import { runPeer } from '../support/python'
import { checkTarget, formatMegabytes, formatSeconds, startTable } from '../support/report'

const MAX_BYTES = 2 ** 30
const SHORT_ROWS = 10_000
const MAX_GROWTH = 12

/** Returns the median time of five fits, each of which splits the texts into terms anew. */
async function timeFit(dataset: Dataset): Promise<{ seconds: number; terms: number }> {
  const table = await loadTable(dataset)
  const engine = createEngine()
  const { settings } = await completeSettings(
    table,
    { ...textbook, target: dataset.target, features: ['text'], holdout: 0 },
    unattended
  )
  const runs = []
  for (let run = 0; run < 5; run++) {
    const fresh = structuredClone(table)
    const started = performance.now()
    const { svm } = await trainModel({ name: 'texts', table: fresh }, settings, { engine, work: unattended })
    runs.push({ seconds: (performance.now() - started) / 1000, terms: widthOf(svm.vectors) })
  }
  await engine.close()
  return { seconds: median(runs.map((run) => run.seconds)), terms: runs[0].terms }
}

async function tickets(bench: Bench): Promise<void> {
  const dataset = findDataset(bench, 'tickets')
  if (!dataset) return
  const table = await loadTable(dataset)
  const cells = (name: string): unknown[] =>
    Array.from(allRows(table.rowCount), (row) => cellAt(columnNamed(table, name), row))
  const margin = await timeFit(dataset)
  const flags = ['--features=text', '--holdout=0', '--folds=0', '--out', join(bench.scratch, 'tickets.json')]
  const command = runCommand('train', dataset.path, '--target', dataset.target, ...textbookFlags, ...flags)
  const peer = runPeer<{ seconds: number; terms: number; peakBytes: number }>(bench, 'text.py', {
    texts: cells('text'),
    labels: cells(dataset.target)
  })
  const printRow = startTable('tickets, 77 classes', 'terms', 'text to model', 'whole command', 'peak memory')
  printRow(
    'Margin',
    formatCount(margin.terms),
    formatSeconds(margin.seconds),
    formatSeconds(command.seconds),
    formatMegabytes(command.peakBytes)
  )
  if (peer)
    printRow(
      'scikit-learn',
      formatCount(peer.terms),
      formatSeconds(peer.seconds),
      formatSeconds(null),
      formatMegabytes(peer.peakBytes)
    )
  console.log()
  if (peer) checkTarget('No slower than TfidfVectorizer and LinearSVC', margin.seconds <= peer.seconds)
  checkTarget('Under 1 GB', command.peakBytes < MAX_BYTES)
}

/**
 * Writes texts of 10 to 50 words, drawn by Zipf's law from 50,000. A third of the words lean towards the text's class.
 */
function generateTexts(bench: Bench, rowCount: number): Dataset {
  const random = seededRandom(1, 'texts')
  const lines = Array.from({ length: rowCount }, (_, row) => {
    const words = Array.from({ length: 10 + Math.floor(41 * random()) }, () => {
      const rank = Math.floor(50_000 ** random())
      // A word that leans gets an even rank in one class, and an odd rank in the other.
      const leans = random() < 1 / 3
      const word = leans ? rank - (rank % 2) + (row % 2) : rank
      return `w${word}`
    })
    return `${words.join(' ')},${row % 2 ? 'yes' : 'no'}`
  })
  const path = join(bench.scratch, `texts-${rowCount}.csv`)
  writeFileSync(path, ['text,y', ...lines].join('\n'))
  return { path, target: 'y' }
}

async function growth(bench: Bench): Promise<void> {
  const printRow = startTable('Two classes', 'terms', 'text to model')
  const times = []
  for (const rows of [SHORT_ROWS, 10 * SHORT_ROWS]) {
    const fit = await timeFit(generateTexts(bench, rows))
    printRow(`${formatCount(rows)} texts`, formatCount(fit.terms), formatSeconds(fit.seconds))
    times.push(fit.seconds)
  }
  console.log()
  const timeRatio = times[1] / times[0]
  checkTarget(
    `10 times the text: ${timeRatio.toFixed(1)} times the time (at most ${MAX_GROWTH})`,
    timeRatio <= MAX_GROWTH
  )
}

export default async function text(bench: Bench): Promise<void> {
  for (const [name, part] of Object.entries({ tickets, growth })) if (bench.wants(name)) await part(bench)
}
