// Routes a dropped, pasted or opened file: it is imported as a model, passed to the visible tab, or imported as a
// dataset.
import { onActivated, onDeactivated, onMounted, onScopeDispose } from 'vue'
import type { ChosenFile } from '#contract/app'
import { call, failureOf } from '../bridge/client'
import { useLibrary } from './library'
import { toast } from './toasts'

/** The component that takes incoming files in place of the importer, if there is one. */
let activeReceiver: ((file: ChosenFile) => void) | null = null

/** While the calling component is visible, it receives dropped and pasted files instead of the importer. */
export function claimIncomingFiles(receive: (file: ChosenFile) => void): void {
  const claim = (): void => {
    activeReceiver = receive
  }
  const release = (): void => {
    if (activeReceiver === receive) activeReceiver = null
  }
  onMounted(claim)
  onActivated(claim)
  onDeactivated(release)
  onScopeDispose(release)
}

/** Imports the model files among these, and passes the tables to `receive` together. */
export async function importModelsOrPassOn(
  files: ChosenFile[],
  receive: (tables: ChosenFile[]) => void
): Promise<void> {
  const tables: ChosenFile[] = []
  for (const file of files) if (!(await importIfModel(file))) tables.push(file)
  if (tables.length > 0) receive(tables)
}

/** A tab takes one file at a time. Several are to be stacked, and so go to the importer. */
export function receiveFiles(files: ChosenFile[]): Promise<void> {
  return importModelsOrPassOn(files, (tables) => {
    if (activeReceiver && tables.length === 1) activeReceiver(tables[0])
    else useLibrary().queueImport(tables)
  })
}

async function importModel({ handle }: ChosenFile): Promise<void> {
  const library = useLibrary()
  const { id, name } = await call('model.import', { file: handle })
  await library.refresh()
  library.chosenModelId = id
  toast(`Imported the model “${name}”.`)
}

export async function browseForModel(): Promise<void> {
  const file = await call('app.chooseFile', { kind: 'model' })
  if (file) await importModel(file)
}

/** Returns false if the file is not a model file. */
async function importIfModel(file: ChosenFile): Promise<boolean> {
  if (!/\.json$/i.test(file.name)) return false
  try {
    await importModel(file)
    return true
  } catch (error) {
    if (failureOf(error).code === 'not-a-model') return false
    throw error
  }
}
