import type { MailMessage } from '@rowmill/core';

export interface Transport {
  deliver(message: MailMessage & { messageId: string }): Promise<void>;
  close(): void;
}
