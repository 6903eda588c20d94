// A model's recipe: its formulas, its settings, and how its columns were read.
import { MarginError } from '#core/errors'
import { withCodesAsLevels } from '#core/features/codes'
import { sourceColumns } from '#core/features/preparation'
import { withAddedFormulas } from '#core/formulas/compute'
import { findNamed, without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { takenColumns } from '#core/settings/change'
import { defaultSettings, type FitSettings } from '#core/settings/settings'
import { splitColumns } from '#core/splits/split'
import type { EarlierReading } from '#core/steps/document'
import { hasLevels, type Table } from '#core/table/table'
import type { ModelDocument } from '#files/model-file/document'
import { adaptChoices } from './suited-choices'

/** Lists the file's columns that the model's settings name, or that its features' formulas read. */
export function neededColumns({ settings, data, preparation }: Model): string[] {
  const named = [
    ...takenColumns(settings),
    ...splitColumns(settings.split),
    ...settings.features,
    ...sourceColumns(preparation).map(({ name }) => name)
  ]
  return without([...new Set(named)], data.formulas ?? [])
}

/** Describes how the model's training file was read, so that another file can be read in the same way. */
export function readingOf({ source, model }: ModelDocument): EarlierReading {
  const sources = sourceColumns(model.preparation)
  return {
    options: source?.options ?? {},
    columns: neededColumns(model).map((name) => findNamed(sources, name) ?? { name })
  }
}

/**
 * Adapts the model's settings to another table, after adding the model's formulas. `label` names the table in errors.
 */
export function recipeFor(model: Model, otherTable: Table, label: string): FitSettings {
  const missing = without(neededColumns(model), otherTable.columns)
  if (missing.length > 0)
    throw new MarginError(
      'missing-columns',
      `The model was fitted with ${quotedList(missing)}, which ${quoted(label)} lacks.`
    )
  const tableWithModelTypes = withCodesAsLevels(otherTable, model.settings)
  for (const { name, type } of sourceColumns(model.preparation)) {
    const column = findNamed(tableWithModelTypes.columns, name)
    if (!column) continue
    // Categories and text are both held as levels, so either can be read as the other.
    const isReadable = column.type === type || (hasLevels(column) && (type === 'category' || type === 'text'))
    if (!isReadable)
      throw new MarginError(
        'wrong-type',
        `The model reads ${quoted(name)} as a ${type}, and ${quoted(label)} does not. Change its type in the Data tab.`
      )
  }
  const table = withAddedFormulas(otherTable, model.data.formulas)
  return { ...defaultSettings, ...adaptChoices(table, label, model.settings) }
}
