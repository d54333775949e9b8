CREATE TABLE `reviews` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`batch_id` integer NOT NULL,
	`token` text NOT NULL,
	`pair_id` integer NOT NULL,
	`question_id` integer,
	`member_id` integer NOT NULL,
	`state` text NOT NULL,
	`shown` text NOT NULL,
	`rubric_id` integer NOT NULL,
	`turn` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`action` text,
	`note` text DEFAULT '' NOT NULL,
	`version_after` text,
	`seconds` real,
	`reviewed_at` integer,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`pair_id`) REFERENCES `pairs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `reviews_token_unique` ON `reviews` (`token`);--> statement-breakpoint
CREATE INDEX `reviews_pair` ON `reviews` (`pair_id`);--> statement-breakpoint
CREATE INDEX `reviews_member` ON `reviews` (`member_id`,`state`,`reviewed_at`);--> statement-breakpoint
CREATE INDEX `reviews_project` ON `reviews` (`project_id`,`batch_id`);--> statement-breakpoint
CREATE INDEX `pairs_review` ON `pairs` (`project_id`,`priority`,`reported`,`fingerprint`) WHERE (stage in ('split', 'tie', 'spread', 'weak') or reported) and stage is not null and decision is null and easy_side is null and known_use is null and not imported_as_gold and not missing_media and not on_hold;--> statement-breakpoint
CREATE INDEX `pairs_task_review` ON `pairs` (`project_id`,`task`,`priority`,`reported`,`fingerprint`) WHERE (stage in ('split', 'tie', 'spread', 'weak') or reported) and stage is not null and decision is null and easy_side is null and known_use is null and not imported_as_gold and not missing_media and not on_hold and task is not null;