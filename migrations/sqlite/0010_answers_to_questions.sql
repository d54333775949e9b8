ALTER TABLE `labels` ADD `answers` text;--> statement-breakpoint
ALTER TABLE `labels` ADD `both_bad` integer;