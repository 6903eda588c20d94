import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { app, type BaseWindow } from 'electron'
import type { Failure } from '#contract/endpoint'
import { toFailure } from '#contract/failure'
import { log } from '../log'
import { paths } from '../paths'
import { preferences, savePreferences } from '../preferences'
import { prepareRestore } from './restore'
import { askUser, chooseOpenPath, chooseSavePath } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'
import { backUp, openLibrary } from '#library/open'
import { finishSettingAside, putInPlace, setAside } from '#library/set-aside'
import { SpareRoom } from '#library/spare-room'
import { Workspace } from '../jobs/workspace'

type Step = () => Promise<void>

const LIBRARY_FILTERS = [{ name: 'Margin libraries', extensions: ['sqlite'] }]
const NOT_RESTORED = 'The backup was not restored. Nothing has changed.'

/** Opens, backs up, restores and replaces the library, asking the user where there is a choice. */
export class LibraryManager {
  backingUp = false
  private readonly spareRoom = new SpareRoom(paths.spareRoom)
  private restoring = false
  private opening: Promise<Workspace>
  private openWorkspace: Workspace | null = null

  constructor(private readonly mainWindow: MainWindow) {
    this.opening = this.openOrAsk()
  }

  /** Requests wait here while the library is being opened or replaced. */
  workspace(): Promise<Workspace> {
    return this.opening
  }

  async backUp(): Promise<void> {
    const { library } = await this.opening
    const destination = await chooseBackupDestination(this.mainWindow.window)
    if (destination === null) return
    this.backingUp = true
    const succeeded = await this.attempt('The library was not backed up.', () =>
      backUp(library.connection, destination)
    )
    this.backingUp = false
    if (succeeded)
      this.mainWindow.emit({ type: 'notice', message: `The library is backed up to “${destination}”.` })
  }

  async restore(): Promise<void> {
    // Two concurrent restores would both write to `paths.incoming`.
    if (this.restoring)
      return this.mainWindow.emit({ type: 'notice', message: 'A restore is already under way.' })
    this.restoring = true
    try {
      await this.opening
      const isReady = await this.chooseReplacement()
      if (isReady) await this.reopen(() => this.setAsideReplaced())
    } finally {
      this.restoring = false
    }
  }

  /**
   * Handles damage that shows only when part of the library is read. The user may carry on, since the rest may
   * be worth exporting first.
   */
  async recover(): Promise<void> {
    const workspace = this.openWorkspace
    if (!workspace || workspace.knownDamaged) return
    workspace.knownDamaged = true
    const detail =
      'Margin can set the library aside and restore a backup. Or you can carry on, and export what can still be read.'
    const answer = await askUser(this.mainWindow.window, 'Part of the library is damaged.', detail, [
      'Set it aside',
      'Carry on'
    ])
    if (answer === 'Set it aside') await this.reopen(() => this.replaceDamaged())
  }

  async close(): Promise<void> {
    const workspace = this.openWorkspace
    this.openWorkspace = null
    await workspace?.close()
  }

  private async reopen(whileClosed: Step): Promise<void> {
    this.opening = this.close().then(() => this.openOrAsk(whileClosed))
    // Reload the page, since all its state refers to the old library.
    this.mainWindow.load()
    await this.opening
  }

  /**
   * Opens the library, and asks the user what to do after each failure. `firstStep` runs before the library
   * is opened, and is repeated on "Try again" until it has succeeded.
   */
  private async openOrAsk(firstStep?: Step): Promise<Workspace> {
    let restored = false
    let pendingStep = firstStep
    for (;;) {
      try {
        await pendingStep?.()
        pendingStep = undefined
        // Complete any pending restore, including one that a crash interrupted.
        await finishSettingAside(paths.library, paths.backups)
        const wasPutInPlace = await putInPlace(paths.incoming, paths.library)
        restored ||= wasPutInPlace
        const library = await openLibrary(paths.library, paths.backups)
        library.connection.onEdit = () => this.mainWindow.emit({ type: 'library-changed' })
        if (restored) this.mainWindow.emit({ type: 'notice', message: 'The backup is restored.' })
        this.openWorkspace = new Workspace(library, this.spareRoom)
        return this.openWorkspace
      } catch (error) {
        const failure = toFailure(error, log)
        log(`The library did not open: ${failure.code}`)
        // The library must open on a full disk, or nothing could be deleted from it.
        if (failure.code === 'disk-full') {
          const hasFreedRoom = this.spareRoom.releaseSome()
          if (hasFreedRoom) continue
        }
        if (failure.code === 'library-damaged') {
          restored = false
          pendingStep = () => this.replaceDamaged()
        } else await this.askToRetry(failure)
      }
    }
  }

  private async askToRetry({ code, message }: Failure): Promise<void> {
    const buttons = code === 'library-newer' ? ['Quit'] : ['Try again', 'Quit']
    const detail = `${message}\n\nThe library is “${paths.library}”.`
    const answer = await askUser(this.mainWindow.window, 'Margin cannot open its library.', detail, buttons)
    if (answer === 'Quit') await quit()
  }

  /** Returns true once the user has chosen a backup and confirmed, and the backup has been copied and checked. */
  private async chooseReplacement(): Promise<boolean> {
    const backup = await chooseBackup(this.mainWindow.window)
    if (backup === null) return false
    const detail = `Work in progress will be cancelled. The present library will be kept in “${paths.backups}”.`
    const answer = await askUser(this.mainWindow.window, 'Replace the library with this backup?', detail, [
      'Restore',
      'Cancel'
    ])
    return answer === 'Restore' && this.prepareBackup(backup)
  }

  /**
   * Moves the current library away for a restore. If the library file cannot be moved, the user can retry, or
   * cancel and keep using it.
   */
  private async setAsideReplaced(): Promise<void> {
    for (;;) {
      try {
        await setAside(paths.library, paths.backups, 'replaced')
        return
      } catch (error) {
        if (!existsSync(paths.library)) throw error
        const { message } = toFailure(error, log)
        const answer = await askUser(this.mainWindow.window, NOT_RESTORED, message, ['Try again', 'Cancel'])
        if (answer === 'Cancel') return
      }
    }
  }

  private async replaceDamaged(): Promise<void> {
    const folder = await setAside(paths.library, paths.backups, 'damaged')
    const detail = `It has been set aside, unchanged, in “${folder}”.`
    for (;;) {
      const answer = await askUser(this.mainWindow.window, 'The library is damaged.', detail, [
        'Restore a backup…',
        'Start an empty library'
      ])
      if (answer === 'Start an empty library') return
      const backup = await chooseBackup(this.mainWindow.window)
      if (backup === null) continue
      const isReady = await this.prepareBackup(backup)
      if (isReady) return
    }
  }

  private prepareBackup(backup: string): Promise<boolean> {
    return this.attempt(NOT_RESTORED, () => prepareRestore(backup))
  }

  /** Runs an action, and shows any failure under `headline`. Returns true if the action succeeded. */
  private async attempt(headline: string, action: () => Promise<void>): Promise<boolean> {
    try {
      await action()
      return true
    } catch (error) {
      await askUser(this.mainWindow.window, headline, toFailure(error, log).message, ['OK'])
      return false
    }
  }
}

/** The promise never settles, so that the caller does nothing more while the app quits. */
function quit(): Promise<never> {
  app.quit()
  return new Promise(() => undefined)
}

async function chooseBackupDestination(window: BaseWindow): Promise<string | null> {
  // The Swedish format gives the local date as YYYY-MM-DD.
  const today = new Date().toLocaleDateString('sv')
  const name = `Margin library ${today}.sqlite`
  const path = await chooseSavePath(window, { title: 'Back up the library', name, filters: LIBRARY_FILTERS })
  if (path !== null) await savePreferences({ backupFolder: dirname(path) })
  return path
}

function chooseBackup(window: BaseWindow): Promise<string | null> {
  const folder = preferences.backupFolder ?? paths.backups
  return chooseOpenPath(window, { title: 'Restore a backup', filters: LIBRARY_FILTERS, folder })
}
