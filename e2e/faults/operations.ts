import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Reply } from '#contract/endpoint'
import type { Input } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import type { Step as TableStep } from '#core/steps/step'
import { expect, fitInput, noiseCsv, sample, type Margin } from '../harness'

/** What the library lists. */
export interface Listing {
  datasets: string[]
  savedModels: number[]
  /** The number of steps in all the datasets together. */
  stepCount: number
}

/** One request, and what the library lists once it has taken effect. */
export interface Step {
  request(): Promise<Reply<unknown>>
  effect?(listing: Listing): Listing
}

export interface Trial {
  steps: Step[]
  /** Further checks after the kill, given the values of the steps that were acknowledged. */
  check?(acknowledged: unknown[]): Promise<void>
}

export const operationNames = ['import', 'fit', 'save', 'delete', 'export', 'steps'] as const
export type OperationName = (typeof operationNames)[number]

const OLD_EXPORT = 'an earlier export'

/** Steps for the noise, each with the rows and columns that the table then has. */
const PREPARATION: { step: TableStep; size: [number, number] }[] = [
  { step: { kind: 'formula', name: 'product', text: '[x1] * [x2]' }, size: [25_000, 18] },
  { step: { kind: 'where', condition: '[label] = "yes"', keep: true }, size: [12_500, 18] },
  { step: { kind: 'remove', columns: ['x3'] }, size: [12_500, 17] }
]

/** Each operation prepares a trial: some requests, in the middle of which the kill will come. */
export class Operations {
  private noise!: DatasetSummary
  private iris!: DatasetSummary
  private modelId!: number
  private readonly noiseFile: string
  private readonly exports: string
  private wholeExport = ''
  private copies = 0

  constructor(private readonly margin: Margin) {
    // Its columns and its bytes each take several chunks.
    this.noiseFile = margin.file('noise.csv', noiseCsv(25_000, 16))
    this.exports = margin.file('exports')
    mkdirSync(this.exports)
  }

  async setUp(): Promise<void> {
    this.iris = await this.margin.importFile(sample('iris.csv'))
    this.noise = await this.margin.importFile(this.noiseFile)
    const { id } = await this.margin.call(
      'fit.run',
      await fitInput(this.margin, this.noise, { sampleRows: 100 })
    )
    this.modelId = (await this.margin.call('model.save', { modelId: id })).id
    await (await this.export()).steps[0].request()
    this.wholeExport = readFileSync(join(this.exports, 'out.csv'), 'utf8')
    expect(this.wholeExport.trim().split('\n')).toHaveLength(25_001)
  }

  async import(): Promise<Trial> {
    const { handle: file } = await this.margin.choose(this.noiseFile)
    const name = `noise ${++this.copies}`
    const step: Step = {
      request: () => this.margin.request('dataset.import', { parts: [{ file }], name, options: {} }),
      effect: (listing) => ({ ...listing, datasets: [...listing.datasets, name] })
    }
    return { steps: [step] }
  }

  async fit(): Promise<Trial> {
    const input = await fitInput(this.margin, this.noise, { sampleRows: 1200 })
    const step = { request: () => this.margin.request('fit.run', input) }
    const check = async (drafts: any[]) => {
      for (const draft of drafts)
        expect(await this.margin.call('model.find', { modelId: draft.id })).toEqual(draft)
    }
    return { steps: [step, step], check }
  }

  async save(): Promise<Trial> {
    const steps = (await this.drafts()).map((modelId): Step => ({
      request: () => this.margin.request('model.save', { modelId }),
      effect: (listing) => ({ ...listing, savedModels: [...listing.savedModels, modelId] })
    }))
    return { steps }
  }

  /** Deletes models and copies of the noise in turn. The next start then frees their space. */
  async delete(): Promise<Trial> {
    for (const modelId of await this.drafts()) await this.margin.call('model.save', { modelId })
    const models = (await this.margin.call('model.list', { datasetId: this.iris.id })).slice(-3)
    const copy = await this.margin.importFile(sample('iris.csv'))
    await this.margin.call('dataset.rename', { datasetId: copy.id, name: `iris ${++this.copies}` })
    const copies = (await this.margin.call('library.datasets', null)).slice(2)
    const steps: Step[] = [
      ...copies.map(({ id, name }): Step => ({
        request: () => this.margin.request('dataset.delete', { datasetId: id }),
        effect: (listing) => ({ ...listing, datasets: listing.datasets.filter((other) => other !== name) })
      })),
      ...models.map(({ id }): Step => ({
        request: () => this.margin.request('model.delete', { modelId: id }),
        effect: (listing) => ({
          ...listing,
          savedModels: listing.savedModels.filter((other) => other !== id)
        })
      }))
    ]
    return { steps }
  }

  async export(): Promise<Trial> {
    const path = join(this.exports, 'out.csv')
    writeFileSync(path, OLD_EXPORT)
    const rows = { from: 'dataset' as const, versionId: this.noise.versionId }
    const input: Input<'predict.export'> = {
      resultKey: 'faults',
      scoring: { modelId: this.modelId, rows, mapping: [] },
      view: null,
      format: 'csv',
      name: 'out',
      rowCount: this.noise.rowCount
    }
    await this.margin.dialogs.save(path)
    const check = async (acknowledged: unknown[]) => {
      const allowed = acknowledged.length > 0 ? [this.wholeExport] : [this.wholeExport, OLD_EXPORT]
      expect(allowed.includes(readFileSync(path, 'utf8')), 'the export is whole, or the old file is').toBe(
        true
      )
      expect(readdirSync(this.exports)).toEqual(['out.csv'])
    }
    return { steps: [{ request: () => this.margin.request('predict.export', input) }], check }
  }

  /** Adds steps to a copy of the noise. They are then removed, and the copy must equal its original again. */
  async steps(): Promise<Trial> {
    const { handle: file } = await this.margin.choose(this.noiseFile)
    const copy = await this.margin.call('dataset.import', {
      parts: [{ file }],
      name: `noise ${++this.copies}`,
      options: {}
    })
    let { versionId } = copy
    const steps = PREPARATION.map(({ step }): Step => ({
      request: async () => {
        const reply = await this.margin.request('steps.edit', {
          versionId,
          edit: { type: 'put', index: null, step }
        })
        if (reply.ok) versionId = reply.value.versionId
        return reply
      },
      effect: (listing) => ({ ...listing, stepCount: listing.stepCount + 1 })
    }))
    const check = async () => {
      const current = (await this.margin.call('library.datasets', null)).find(({ id }) => id === copy.id)!
      const described = await this.margin.call('dataset.describe', { versionId: current.versionId })
      const done = PREPARATION.slice(0, described.steps.length)
      expect(described.steps).toEqual(done.map(({ step }) => step))
      const [rowCount, columnCount] = done.at(-1)?.size ?? [copy.rowCount, copy.columnCount]
      const request = { versionId: current.versionId, rows: [rowCount - 1], firstColumn: 0, columnCount }
      const [lastRow] = await this.margin.call('data.page', request)
      expect([described.rowCount, lastRow.cells.filter((cell) => cell !== null).length]).toEqual([
        rowCount,
        columnCount
      ])
      let restored = current
      for (let index = done.length - 1; index >= 0; index--)
        restored = await this.margin.call('steps.edit', {
          versionId: restored.versionId,
          edit: { type: 'remove', index }
        })
    }
    return { steps, check }
  }

  private async drafts(): Promise<number[]> {
    const input = await fitInput(this.margin, this.iris)
    const ids = []
    while (ids.length < 4) ids.push((await this.margin.call('fit.run', input)).id)
    return ids
  }
}
