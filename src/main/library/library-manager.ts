import { existsSync, renameSync, rmSync } from 'node:fs'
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
import { setAside } from '#library/set-aside'
import { Workspace } from '../jobs/workspace'

/** Opens, backs up, restores and replaces the library, asking the user where there is a choice. */
export class LibraryManager {
  backingUp = false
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
    await this.opening
    const backup = await chooseBackup(this.shell.window)
    if (backup === null) return
    const detail = `Work in progress will be cancelled. The present library will be kept in “${paths.backups}”.`
    const answer = await ask(this.shell.window, 'Replace the library with this backup?', detail, [
      'Restore',
      'Cancel'
    ])
    if (answer === 'Cancel' || !(await this.prepare(backup))) return
    await this.reopen(() => void setAside(paths.library, paths.backups, 'replaced'))
    this.shell.emit({ type: 'notice', message: 'The backup is restored.' })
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

  private async reopen(whileClosed: () => void | Promise<void>): Promise<void> {
    this.opening = this.close().then(() => this.openOrAsk(whileClosed))
    // All that the page holds belongs to the old library.
    this.shell.load()
    await this.opening
  }

  private async openOrAsk(first?: () => void | Promise<void>): Promise<Workspace> {
    try {
      await first?.()
      // A restore ends here, also after a crash in the middle of one.
      if (!existsSync(paths.library) && existsSync(paths.incoming)) renameSync(paths.incoming, paths.library)
      rmSync(paths.incoming, { force: true })
      const library = await openLibrary(paths.library, paths.backups)
      library.connection.onEdit = () => this.shell.emit({ type: 'library-changed' })
      return (this.open = new Workspace(library))
    } catch (error) {
      const failure = toFailure(error, log)
      log(`The library did not open: ${failure.code}`)
      const damaged = failure.code === 'library-damaged'
      return this.openOrAsk(() => (damaged ? this.replaceDamaged() : this.askToRetry(failure)))
    }
  }

  private async askToRetry({ code, message }: Failure): Promise<void> {
    const buttons = code === 'library-newer' ? ['Quit'] : ['Try again', 'Quit']
    const detail = `${message}\n\nThe library is “${paths.library}”.`
    if ((await ask(this.shell.window, 'Margin cannot open its library.', detail, buttons)) === 'Quit')
      await quit()
  }

  private async replaceDamaged(): Promise<void> {
    const folder = setAside(paths.library, paths.backups, 'damaged')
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
    return this.attempt('The backup was not restored. Nothing has changed.', () => prepareRestore(backup))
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
