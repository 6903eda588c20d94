// Damages model files at random. Each must be refused with a sentence, or else work wherever a model is used.
// MODEL_FUZZ_RUNS and MODEL_FUZZ_SEED give a longer or a different run.
import { expect, test } from 'vitest'
import { MarginError } from '#core/errors'
import { encodeRecords } from '#core/features/encode'
import { type Random, seededRandom } from '#core/numeric/random'
import { modelFacts } from '#core/pipeline/facts'
import { evaluateModel, fit, sampleTable } from '#core/pipeline/testing/tables'
import { computeScores } from '#core/svm/simd/scoring'
import { predictFromScores } from '#core/tasks/tasks'
import { modelAsOnnx } from '../export/onnx/onnx'
import { reportHtml } from '../export/report/report'
import { modelAsSql } from '../export/sql/sql'
import { checksumOf } from './checksum'
import type { ModelDocument } from './document'
import { decodeModelFile, encodeModelFile } from './model-file'

const RUNS = Number(process.env.MODEL_FUZZ_RUNS ?? 400)
const SEED = Number(process.env.MODEL_FUZZ_SEED ?? 1)
/**
 * These limits are hundreds of times what a case needs, so that only a runaway passes them. Processor time ignores a
 * busy machine.
 */
const CAPS = { processorSeconds: 5, addedBytes: 400e6 }
const ODD = [
  null,
  true,
  '',
  'x',
  '__proto__',
  'AAAAAAAA+H8=',
  -1,
  0,
  1,
  2,
  0.5,
  1e-320,
  2 ** 31,
  2 ** 53 - 1,
  1e308,
  -1e308,
  [],
  {},
  [[]],
  [null]
]

const table = sampleTable('penguins')
table.columns[7] = { ...(table.columns[7] as any), type: 'date', hasTime: false }
const originals = await Promise.all(
  (
    [
      ['species', { probability: true }],
      ['sex', { kernel: 'linear' }],
      ['body_mass_g', { kernel: 'polynomial' }]
    ] as const
  ).map(async ([target, settings]) => {
    const model = await fit(table, target, { ...settings, sampleRows: 30, holdout: 0.1, folds: 2 })
    const { scores } = await evaluateModel(table, model)
    return Buffer.from(encodeModelFile({ name: 'a', notes: '', scores, model }))
  })
)

const pick = <Item>(items: Item[], random: Random) => items[Math.floor(random() * items.length)]

function damageBytes(original: Buffer, random: Random): Buffer {
  const [from, to] = [random(), random()]
    .map((share) => Math.floor(share * original.length))
    .sort((a, b) => a - b)
  const flipped = Buffer.from(original)
  flipped[from] ^= 1 << Math.floor(8 * random())
  const spliced = (first: number, second: number) =>
    Buffer.concat([original.subarray(0, first), original.subarray(second)])
  return pick([flipped, flipped, original.subarray(0, to), spliced(from, to), spliced(to, from)], random)
}

function places(value: any): [holder: any, key: string][] {
  return value && typeof value === 'object'
    ? Object.keys(value).flatMap((key): any => [[value, key], ...places(value[key])])
    : []
}

/** Gives the file a fresh checksum, as a program that writes model files wrongly would. */
function damageFields(original: Buffer, random: Random): Buffer {
  const json = JSON.parse(original.toString())
  for (let changes = pick([1, 1, 2, 3], random); changes > 0; changes--) {
    const all = places(json)
    const [holder, key] = pick(all, random)
    const [other, otherKey] = pick(all, random)
    const way = random()
    if (way < 0.7) holder[key] = structuredClone(way < 0.5 ? pick(ODD, random) : other[otherKey])
    else if (Array.isArray(holder))
      holder.splice(Number(key), 1, ...(way < 0.85 ? [] : [holder[Number(key)], holder[Number(key)]]))
    else if (typeof holder[key] === 'string')
      holder[key] = holder[key].replace(/.{4}/, way < 0.85 ? '' : '////')
    else Reflect.deleteProperty(holder, key)
  }
  return Buffer.from(JSON.stringify({ ...json, checksum: checksumOf(json) }))
}

function use(document: ModelDocument): void {
  const { model } = document
  predictFromScores(
    model,
    computeScores(model.svm, encodeRecords(model.preparation, [model.preparation.features.map(() => null)]))
  )
  modelFacts(model)
  modelAsOnnx(model)
  modelAsSql(model, { dialect: 'sqlite', table: 't' })
  reportHtml({ ...document, evidence: null, command: { line: '', caveats: [] }, date: '' })
  decodeModelFile(encodeModelFile(document), 'again')
}

function outcomeOf(bytes: Buffer): string {
  let document
  try {
    document = decodeModelFile(bytes, 'm.json')
  } catch (error) {
    if (error instanceof MarginError) return error.code
    throw error
  }
  use(document)
  return 'usable'
}

test('a damaged model file is refused, or usable', { timeout: 60_000 + 200 * RUNS }, async () => {
  const counts = new Map<string, number>()
  const baseline = process.memoryUsage.rss()
  for (let run = 0; run < RUNS; run++) {
    const random = seededRandom(SEED, `case ${run}`)
    const bytes = (run % 4 === 0 ? damageBytes : damageFields)(pick(originals, random), random)
    const started = process.cpuUsage()
    let outcome
    try {
      outcome = outcomeOf(bytes)
    } catch (cause) {
      throw new Error(`Case ${run} of seed ${SEED} failed.`, { cause })
    }
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1)
    expect(process.cpuUsage(started).user / 1e6, `seconds of case ${run}`).toBeLessThan(CAPS.processorSeconds)
    expect(process.memoryUsage.rss() - baseline, `bytes after case ${run}`).toBeLessThan(CAPS.addedBytes)
    await new Promise(setImmediate)
  }
  if (process.env.MODEL_FUZZ_RUNS) console.log(counts)
  expect(counts.get('usable')).toBeGreaterThan(RUNS / 20)
  expect(counts.get('damaged-model')).toBeGreaterThan(RUNS / 3)
})
