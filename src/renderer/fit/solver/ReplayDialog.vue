<script setup lang="ts">
import { useQuery } from '../../bridge/use-request'
import ModalDialog from '../../ui/ModalDialog.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import ReplayPlayer from './ReplayPlayer.vue'

const props = defineProps<{ modelId: number; machine: number }>()

const replay = useQuery('solver.replay', () => ({ modelId: props.modelId, machine: props.machine }))
</script>

<template>
  <ModalDialog
    help="reference/mathematics#the-dual"
    title="Replay: SMO, one step at a time"
    size="large"
    dismiss="Close"
  >
    <p class="muted">
      Every λ starts at 0. Each step picks the two rows that promise the largest gain, and finds their best λ
      while all others stay as they are. The fit itself takes its steps in batches, so its count can differ.
    </p>
    <RequestFrame :request="replay">
      <ReplayPlayer v-if="replay.value" :key="replay.runs" :replay="replay.value" />
    </RequestFrame>
  </ModalDialog>
</template>
