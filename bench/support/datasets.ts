import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { planFit } from '#core/pipeline/fit'
import { prepareTraining, problemFor } from '#core/pipeline/training'
import type { FitSettings } from '#core/settings/settings'
import type { Problem } from '#core/svm/engine'
import { localEngine } from '#core/svm/parallel/local-engine'
import type { Table } from '#core/table/table'
import { unattended } from '#core/work'
import { fileSource } from '#files/read/bytes/file-source'
import { readTable } from '#files/read/read-table'
import { completeSettings } from '#operations/complete-settings'
import { flagsFor } from '#operations/settings-flags'
import { type Bench, root } from './bench'

/** The datasets that the suites know, each with its target column. */
const targets = {
  spam: 'type',
  churn: 'churn',
  satellite: 'classes',
  letter: 'lettr',
  shuttle: 'Class',
  fashion: 'garment',
  tickets: 'category',
  ames: 'Sale_Price',
  abalone: 'rings',
  calls: 'churn',
  caravan: 'CARAVAN',
  cells: 'class',
  census: 'income',
  mammography: 'finding',
  riders: 'ridership',
  bank: 'deposit',
  staff: 'left',
  telescope: 'Class',
  titanic: 'Survived',
  pima: 'diabetes',
  fetal: 'state',
  bikes: 'cnt',
  energy: 'Cooling Load',
  insurance: 'charges',
  wine: 'quality',
  concrete: 'compressive_strength',
  'breast-cancer': 'diagnosis'
}

/** These settings give the SVM that the peers fit, whatever Margin's defaults are for a table. */
export const textbook = {
  loss: 'hinge',
  classWeights: 'equal',
  split: { by: 'random' },
  refit: false
} as const
export const textbookFlags = flagsFor(textbook)

export type DatasetName = keyof typeof targets

export interface Dataset {
  path: string
  target: string
}

/** Looks for a dataset in the data folder, and then among the samples. */
export function findDataset({ folder }: Bench, name: DatasetName): Dataset | null {
  const folders = [...(folder ? [folder] : []), join(root, 'resources/samples')]
  const paths = folders.flatMap((folder) => [join(folder, `${name}.csv`), join(folder, `${name}.csv.gz`)])
  const path = paths.find((candidate) => existsSync(candidate))
  return path ? { path, target: targets[name] } : null
}

let latest: { path: string; table: Table } | undefined

/** Reads a dataset. The latest table is kept, since several cases in a row use the same one. */
export async function loadTable({ path }: Dataset): Promise<Table> {
  if (latest?.path !== path) {
    const { table } = await readTable(await fileSource(path), {}, unattended)
    latest = { path, table }
  }
  return latest.table
}

/** Returns the prepared matrix, formulation and kernel that `margin train --holdout 0` would solve. */
export async function loadProblem(dataset: Dataset, choices: Partial<FitSettings> = {}): Promise<Problem> {
  const table = await loadTable(dataset)
  const { settings } = await completeSettings(
    table,
    { ...textbook, holdout: 0, ...choices, target: dataset.target },
    unattended
  )
  // The plan's table has any numbered labels as categories.
  const plan = planFit(table, settings, localEngine)
  return problemFor(prepareTraining(plan.table, plan.target, plan.trainingRows, settings), settings)
}
