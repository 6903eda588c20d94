import { type Command, Option } from 'commander'
import type { ReadOptions } from '#core/table/read-options'
import { readFlags, withReadFlag } from '#operations/read-flags'

/** Adds a flag for every read option. All the flags accumulate in the command's `readOptions` value. */
export function addReadFlags(command: Command): Command {
  for (const flag of readFlags) {
    const option = new Option(flag.value ? `${flag.name} <${flag.value}>` : flag.name, flag.help)
    command.addOption(option.helpGroup('Reading (detected unless given; repeat a flag for more columns):'))
    command.on(`option:${option.name()}`, (text?: string) => {
      const optionsSoFar = readOptionsFrom(command.opts())
      command.setOptionValue('readOptions', withReadFlag(optionsSoFar, flag, text ?? ''))
    })
  }
  return command
}

export function readOptionsFrom(flags: object): ReadOptions {
  return (flags as { readOptions?: ReadOptions }).readOptions ?? {}
}
