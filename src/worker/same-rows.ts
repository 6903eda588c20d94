import { canonicalJson } from '#core/canonical-json'
import { activeSteps, type StepKind } from '#core/steps/step'
import type { JobContext } from './context'

const KEEPS_ROWS: StepKind[] = ['formula', 'rename', 'remove', 'correct', 'join']

/** Versions with the same rows get the same key. It ignores column types, and steps that keep all rows. */
function rowsKey({ library: { datasets } }: JobContext, versionId: number): string {
  const { rowCount, definitionId } = datasets.version(versionId)
  const { tables, steps } = datasets.definition(definitionId)
  const files = tables[0].batches.map(({ mode, files }) => [
    mode,
    files.map(({ fileBlob, subsetBlob, reading }) => [fileBlob, subsetBlob, reading.detected.sheet])
  ])
  return canonicalJson([rowCount, files, activeSteps(steps).filter(({ kind }) => !KEEPS_ROWS.includes(kind))])
}

/** True if a row's number means the same row in both versions of a dataset. */
export function haveSameRows(context: JobContext, versionId: number, otherId: number): boolean {
  return versionId === otherId || rowsKey(context, versionId) === rowsKey(context, otherId)
}
