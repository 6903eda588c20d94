// A model's recipe: its formulas, its settings, and how its columns were read.
import { MarginError } from '#core/errors'
import { hasStakes } from '#core/evaluate/worth'
import { sourceColumns } from '#core/features/preparation'
import { includingFormulas } from '#core/formulas/compute'
import { findNamed, without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { takenColumns } from '#core/settings/change'
import type { FitSettings } from '#core/settings/settings'
import { hasLevels, type Table } from '#core/table/table'
import { positiveClassOf } from '#core/tasks/fitted-target'
import type { ModelDocument } from '#files/model-file/model-file'
import { startingSettings } from './complete-settings'
import type { EarlierReading } from './read-as-before'

/** The file's columns that its settings name, or that its formulas for the features read. */
export function neededColumns({ settings, data, preparation }: Model): string[] {
  const named = [
    ...takenColumns(settings),
    ...settings.features,
    ...sourceColumns(preparation).map(({ name }) => name)
  ]
  return without([...new Set(named)], data.formulas ?? [])
}

export function readingOf({ source, model }: ModelDocument): EarlierReading {
  const sources = sourceColumns(model.preparation)
  return {
    options: source?.options ?? {},
    columns: neededColumns(model).map((name) => findNamed(sources, name) ?? { name })
  }
}

/** A threshold, or a stake, is for one class, even if next month the other is the rarer, and so the positive one by default. */
export function recipeSettings({ settings, fittedTarget }: Model): FitSettings {
  return settings.threshold === null && !hasStakes(settings)
    ? settings
    : { ...settings, positive: positiveClassOf(fittedTarget) }
}

/** The model's settings for another table, to which its formulas are added. `label` is what to call that table. */
export function recipeFor(model: Model, given: Table, label: string): FitSettings {
  const missing = without(neededColumns(model), given.columns)
  if (missing.length > 0)
    throw new MarginError(
      'missing-columns',
      `The model was fitted with ${quotedList(missing)}, which ${quoted(label)} lacks.`
    )
  for (const { name, type } of sourceColumns(model.preparation)) {
    const column = findNamed(given.columns, name)
    if (column && column.type !== type && !(hasLevels(column) && (type === 'category' || type === 'text')))
      throw new MarginError(
        'wrong-type',
        `The model reads ${quoted(name)} as a ${type}, and ${quoted(label)} does not. Change its type in the Data tab.`
      )
  }
  return startingSettings(includingFormulas(given, model.data.formulas), label, recipeSettings(model))
}
