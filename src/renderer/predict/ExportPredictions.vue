<script setup lang="ts">
// Exports every row or, from the same menu, only what the table lists.
import { computed, ref } from 'vue'
import type { Listed } from '#contract/predict'
import { counted } from '#core/phrases'
import { type OutputFormat, outputs, outputFormats } from '#core/table/output-formats'
import { call } from '../bridge/client'
import { useRequest } from '../bridge/use-request'
import { toast } from '../state/toasts'
import FailureNotice from '../ui/FailureNotice.vue'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import ProgressLine from '../ui/ProgressLine.vue'

const props = defineProps<{ listed: Listed; name: string; rowCount: number; listedRows: number }>()

const writing = useRequest('predict.export', {
  onResult: (name, { rowCount }) => name && toast(`Exported ${counted(rowCount, 'row')} to “${name}”.`)
})
const asListed = ref(false)
const narrowed = computed(() => {
  const { sort, search, label, only } = props.listed.view
  return sort !== null || search.trim() !== '' || label !== null || only !== null
})

function write(format: OutputFormat, onlyListed: boolean): void {
  const { listed, name, rowCount, listedRows } = props
  asListed.value = onlyListed
  void writing.run({
    ...listed,
    name,
    format,
    ...(onlyListed ? { rowCount: listedRows } : { view: null, rowCount })
  })
}

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(await call('predict.copy', props.listed))
  toast(`Copied ${counted(props.listedRows, 'row')}.`)
}

const itemsFor = (onlyListed: boolean): MenuItem[] =>
  outputFormats.map((format) => ({
    label: `${outputs[format].label}…`,
    run: () => write(format, onlyListed)
  }))
const remedy = ({ format }: { format: OutputFormat }): void => write(format, asListed.value)
</script>

<template>
  <div class="row wrap">
    <ProgressLine v-if="writing.slow && writing.progress" :request="writing" />
    <p v-else class="small muted" role="status"><slot /></p>
    <div class="row push">
      <button class="button" :disabled="listedRows === 0" @click="copy">Copy</button>
      <MenuButton v-if="narrowed" :disabled="writing.busy || listedRows === 0" :items="itemsFor(true)"
        >Export as listed <span aria-hidden="true">▾</span></MenuButton
      >
      <MenuButton class="primary" :disabled="writing.busy" :items="itemsFor(false)"
        >Export {{ narrowed ? 'all' : 'predictions' }} <span aria-hidden="true">▾</span></MenuButton
      >
    </div>
  </div>
  <FailureNotice :failure="writing.failure" @remedy="remedy" />
</template>
