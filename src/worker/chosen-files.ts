// Opens the files that the user chose, by their handles.
import type { ReadOptions } from '#core/table/read-options'
import { fileSource } from '#files/read/bytes/file-source'
import type { Source } from '#files/read/bytes/source'
import { type Part, partsOf } from '#operations/stack/parts'
import type { JobContext } from './context'

/** Each file is opened once, so that its sheets share one source. */
export async function openChosenFiles(context: JobContext, handles: string[]): Promise<Map<string, Source>> {
  const sources = new Map<string, Source>()
  for (const handle of new Set(handles)) {
    const { path, name } = await context.file(handle)
    sources.set(handle, fileSource(path, name))
  }
  return sources
}

/** Returns one part per file. With `allSheets`, each sheet of a workbook and each file in an archive is a part. */
export async function chosenParts(
  context: JobContext,
  handles: string[],
  { options = {}, allSheets }: { options?: ReadOptions; allSheets: boolean }
): Promise<(Part & { handle: string })[]> {
  const parts: (Part & { handle: string })[] = []
  for (const [handle, source] of await openChosenFiles(context, handles)) {
    const own = allSheets
      ? await partsOf({ source, options }, { allSheets }, context.work)
      : [{ source, options }]
    parts.push(...own.map((part) => ({ ...part, handle })))
  }
  return parts
}
