// A model's true results, asked of main by the model's id. None of the window's state takes part.
import type { ChosenFile } from '#contract/app'
import type { EndpointName, Input, Output } from '#contract/index'
import { unfilteredView } from '#core/predict/listing'
import type { Margin } from '../harness'
import type { PredictFigures } from './figures'

/** The model or its dataset was deleted after the window was read, so there is nothing to compare with. */
class ModelGone extends Error {}

/** Returns null in place of a result whose model is gone. */
export async function unlessGone<Value>(result: Promise<Value>): Promise<Value | null> {
  try {
    return await result
  } catch (error) {
    if (error instanceof ModelGone) return null
    throw error
  }
}

/** The rows of a table without quotes, each as its cells by their headings. */
export function parseRows(text: string, separator: string): Record<string, string>[] {
  const [headings, ...lines] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(separator))
  return lines.map((cells) => Object.fromEntries(headings.map((heading, place) => [heading, cells[place]])))
}

export class Reference {
  /** A model is immutable, and so are its results. */
  private readonly known = new Map<string, unknown>()

  constructor(
    private readonly margin: Margin,
    /** The one file that is scored in Predict. */
    private readonly newRows: ChosenFile
  ) {}

  /** A model's name is not kept, since saving changes it. */
  async model(modelId: number): Promise<NonNullable<Output<'model.find'>>> {
    const model = await this.margin.call('model.find', { modelId })
    if (!model) throw new ModelGone()
    return model
  }

  async result<Name extends EndpointName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const key = JSON.stringify([name, input])
    if (!this.known.has(key)) {
      const reply = await this.margin.request(name, input)
      if (!reply.ok && reply.failure.code === 'not-found') throw new ModelGone()
      if (!reply.ok) throw new Error(`The window has a result that ${key} refuses: ${reply.failure.message}`)
      this.known.set(key, reply.value)
    }
    return this.known.get(key) as Output<Name>
  }

  /** Only the model's own columns: the prediction, and its score or probabilities. */
  async predictions({ modelId, origin }: PredictFigures): Promise<Record<string, string>[]> {
    const rows =
      origin === 'file' ? { from: origin, file: this.newRows.handle, options: {} } : { from: origin }
    const scored = { resultKey: `reference ${modelId} ${origin}`, scoring: { modelId, rows, mapping: [] } }
    const text = await this.result('predict.copy', { ...scored, view: unfilteredView })
    return parseRows(text, '\t').map((row) =>
      Object.fromEntries(Object.entries(row).filter(([heading]) => /^(predict|score|prob)/.test(heading)))
    )
  }
}
