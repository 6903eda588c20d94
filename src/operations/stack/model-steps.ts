// What a model keeps of its dataset's steps, and whether a new file must go through them.
import { MarginError } from '#core/errors'
import { sourceColumns } from '#core/features/preparation'
import { without } from '#core/named'
import type { Predictor } from '#core/pipeline/model'
import type { StepsDocument, TableReading } from '#core/steps/document'
import { affectNewRows } from '#core/steps/for-prediction'
import { activeSteps, joinedTables } from '#core/steps/step'
import { columnNameResolver } from '#core/predict/match-columns'
import type { Work } from '#core/work'
import type { ModelDocument } from '#files/model-file/document'
import { describeStepForOthers } from '#presentation/steps'
import { openPart, type Part } from './parts'

/**
 * Returns the steps to store in a model file, or undefined if it needs none. Corrections and selections hold cells of
 * the training data, so only their descriptions are kept.
 */
export function stepsForModel({ tables, steps: allSteps }: StepsDocument): ModelDocument['steps'] {
  const active = activeSteps(allSteps)
  const [main, ...others] = tables.map(({ path, ...table }) => table)
  if (active.every(({ kind }) => kind === 'formula') && main.fileColumn === null) return undefined
  const steps = active.filter(({ kind }) => kind !== 'correct' && kind !== 'selection')
  const joined = others.filter(({ name }) => joinedTables(steps).includes(name))
  return { tables: [main, ...joined], steps, words: active.map(describeStepForOthers) }
}

async function columnNamesOrNone(part: Part, work: Work): Promise<string[]> {
  try {
    return (await openPart(part, work)).names
  } catch (error) {
    // Reading the file as the earlier ones were read may yet succeed, and otherwise reports the error.
    if (error instanceof MarginError && error.code !== 'cancelled') return []
    throw error
  }
}

/**
 * True if a file must go through the steps before a model can read it. A file that has all the model's columns, among
 * them one that only a step makes, has been prepared already.
 */
export async function needsSteps(
  { preparation }: Predictor,
  {
    tables,
    steps
  }: { tables: Pick<TableReading, 'columns' | 'fileColumn'>[]; steps: StepsDocument['steps'] },
  part: Part,
  work: Work
): Promise<boolean> {
  const needed = sourceColumns(preparation).map(({ name }) => name)
  const madeBySteps = without(needed, tables[0].columns)
  if (madeBySteps.length === 0) return affectNewRows(steps)
  const names = await columnNamesOrNone(part, work)
  return without(needed.map(columnNameResolver(names)), names).length > 0
}
