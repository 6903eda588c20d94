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

export function receiveFile(file: ChosenFile): void {
  void importModelOrPassOn(file, activeReceiver ?? useLibrary().queueImport)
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

/** Imports a dropped or opened file if it is a model file. Otherwise passes it to `receive`. */
export async function importModelOrPassOn(
  file: ChosenFile,
  receive: (file: ChosenFile) => void
): Promise<void> {
  if (!/\.json$/i.test(file.name)) return receive(file)
  try {
    await importModel(file)
  } catch (error) {
    if (failureOf(error).code !== 'not-a-model') throw error
    receive(file)
  }
}
