import { existsSync } from 'node:fs'
import { app } from 'electron'
import type { Failure } from '#contract/endpoint'
import { toFailure } from '#contract/failure'
import { log } from '../log'
import { paths } from '../paths'
import { prepareRestore } from './restore'
import { ask } from '../window/dialogs'
import { chooseBackup, chooseBackupDestination } from './library-dialogs'
import type { MainWindow } from '../window/main-window'
import { backUp, openLibrary } from '#library/open'
import { finishSettingAside, putInPlace, setAside } from '#library/set-aside'
import { SpareRoom } from '#library/spare-room'
import { Workspace } from '../jobs/workspace'

type Step = () => Promise<void>

const NOT_RESTORED = 'The backup was not restored. Nothing has changed.'

/** Opens, backs up, restores and replaces the library, asking the user where there is a choice. */
export class LibraryManager {
  backingUp = false
  private readonly spareRoom = new SpareRoom(paths.spareRoom)
  private restoring = false
  private opening: Promise<Workspace>
  private open: Workspace | null = null

  constructor(private readonly shell: MainWindow) {
    this.opening = this.openOrAsk()
  }

  /** Requests wait here while the library is being opened or replaced. */
  workspace(): Promise<Workspace> {
    return this.opening
  }

  async backUp(): Promise<void> {
    const { library } = await this.opening
    const destination = await chooseBackupDestination(this.shell.window)
    if (destination === null) return
    this.backingUp = true
    const done = await this.attempt('The library was not backed up.', () =>
      backUp(library.connection, destination)
    )
    this.backingUp = false
    if (done) this.shell.emit({ type: 'notice', message: `The library is backed up to “${destination}”.` })
  }

  async restore(): Promise<void> {
    // Two at once would share `paths.incoming`.
    if (this.restoring) return this.shell.emit({ type: 'notice', message: 'A restore is already under way.' })
    this.restoring = true
    try {
      await this.opening
      if (await this.chooseReplacement()) await this.reopen(() => this.setAsideReplaced())
    } finally {
      this.restoring = false
    }
  }

  /** For damage that shows only when a part of the library is read. The rest may be worth exporting first. */
  async recover(): Promise<void> {
    const workspace = this.open
    if (!workspace || workspace.knownDamaged) return
    workspace.knownDamaged = true
    const detail =
      'Margin can set it aside and restore a backup. Or carry on, and export what can still be read.'
    const answer = await ask(this.shell.window, 'Part of the library is damaged.', detail, [
      'Set it aside',
      'Carry on'
    ])
    if (answer === 'Set it aside') await this.reopen(() => this.replaceDamaged())
  }

  async close(): Promise<void> {
    const workspace = this.open
    this.open = null
    await workspace?.close()
  }

  private async reopen(whileClosed: Step): Promise<void> {
    this.opening = this.close().then(() => this.openOrAsk(whileClosed))
    // All that the page holds belongs to the old library.
    this.shell.load()
    await this.opening
  }

  /** "Try again" takes up whatever failed, so `first` is repeated until it has succeeded. */
  private async openOrAsk(first?: Step): Promise<Workspace> {
    let restored = false
    for (let pending = first; ;) {
      try {
        await pending?.()
        pending = undefined
        // A restore ends here, also after a crash in the middle of one.
        await finishSettingAside(paths.library, paths.backups)
        if (await putInPlace(paths.incoming, paths.library)) restored = true
        const library = await openLibrary(paths.library, paths.backups)
        library.connection.onEdit = () => this.shell.emit({ type: 'library-changed' })
        if (restored) this.shell.emit({ type: 'notice', message: 'The backup is restored.' })
        return (this.open = new Workspace(library, this.spareRoom))
      } catch (error) {
        const failure = toFailure(error, log)
        log(`The library did not open: ${failure.code}`)
        // The library must open on a full disk, or nothing could be deleted from it.
        if (failure.code === 'disk-full' && this.spareRoom.releaseSome()) continue
        if (failure.code === 'library-damaged') {
          restored = false
          pending = () => this.replaceDamaged()
        } else await this.askToRetry(failure)
      }
    }
  }

  private async askToRetry({ code, message }: Failure): Promise<void> {
    const buttons = code === 'library-newer' ? ['Quit'] : ['Try again', 'Quit']
    const detail = `${message}\n\nThe library is “${paths.library}”.`
    if ((await ask(this.shell.window, 'Margin cannot open its library.', detail, buttons)) === 'Quit')
      await quit()
  }

  /** True once the user has chosen a backup and agreed, and its copy is ready. */
  private async chooseReplacement(): Promise<boolean> {
    const backup = await chooseBackup(this.shell.window)
    if (backup === null) return false
    const detail = `Work in progress will be cancelled. The present library will be kept in “${paths.backups}”.`
    const answer = await ask(this.shell.window, 'Replace the library with this backup?', detail, [
      'Restore',
      'Cancel'
    ])
    return answer === 'Restore' && this.prepare(backup)
  }

  /** Until the library itself has moved, the user can still give up the restore and carry on with it. */
  private async setAsideReplaced(): Promise<void> {
    for (;;) {
      try {
        await setAside(paths.library, paths.backups, 'replaced')
        return
      } catch (error) {
        if (!existsSync(paths.library)) throw error
        const { message } = toFailure(error, log)
        if ((await ask(this.shell.window, NOT_RESTORED, message, ['Try again', 'Cancel'])) === 'Cancel')
          return
      }
    }
  }

  private async replaceDamaged(): Promise<void> {
    const folder = await setAside(paths.library, paths.backups, 'damaged')
    const detail = `It has been set aside, unchanged, in “${folder}”.`
    for (;;) {
      const answer = await ask(this.shell.window, 'The library is damaged.', detail, [
        'Restore a backup…',
        'Start an empty library'
      ])
      if (answer === 'Start an empty library') return
      const backup = await chooseBackup(this.shell.window)
      if (backup !== null && (await this.prepare(backup))) return
    }
  }

  private prepare(backup: string): Promise<boolean> {
    return this.attempt(NOT_RESTORED, () => prepareRestore(backup))
  }

  private async attempt(headline: string, action: () => Promise<void>): Promise<boolean> {
    try {
      await action()
      return true
    } catch (error) {
      await ask(this.shell.window, headline, toFailure(error, log).message, ['OK'])
      return false
    }
  }
}

function quit(): Promise<never> {
  app.quit()
  return new Promise(() => undefined)
}
