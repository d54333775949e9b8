CREATE TABLE `acknowledgements` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`member_id` integer NOT NULL,
	`rubric_id` integer NOT NULL,
	`at` integer,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`rubric_id`) REFERENCES `rubrics`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `acknowledgements_once` ON `acknowledgements` (`member_id`,`rubric_id`);--> statement-breakpoint
CREATE INDEX `acknowledgements_project` ON `acknowledgements` (`project_id`,`id`);--> statement-breakpoint
CREATE TABLE `messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_id` integer NOT NULL,
	`member_id` integer NOT NULL,
	`assignment_id` integer,
	`slate_assignment_id` integer,
	`kind` text NOT NULL,
	`question` text,
	`text` text,
	`author` text,
	`decision` text,
	`created_at` integer NOT NULL,
	`sent_at` integer,
	`read_at` integer,
	FOREIGN KEY (`project_id`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`member_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`assignment_id`) REFERENCES `assignments`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`slate_assignment_id`) REFERENCES `slate_assignments`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `messages_project` ON `messages` (`project_id`,`id`);--> statement-breakpoint
CREATE INDEX `messages_member` ON `messages` (`member_id`,`id`);--> statement-breakpoint
CREATE INDEX `messages_assignment` ON `messages` (`assignment_id`);--> statement-breakpoint
CREATE INDEX `messages_slate_assignment` ON `messages` (`slate_assignment_id`) WHERE slate_assignment_id is not null;--> statement-breakpoint
CREATE INDEX `messages_questions` ON `messages` (`project_id`,`sent_at`,`id`) WHERE kind = 'question';--> statement-breakpoint
ALTER TABLE `assignments` ADD `advised` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `assignments` ADD `revealed` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `slate_assignments` ADD `advised` integer DEFAULT false NOT NULL;--> statement-breakpoint
-- Whoever has answered under a version of a rubric counts as having read it.
INSERT INTO acknowledgements (project_id, member_id, rubric_id)
SELECT project_id, member_id, rubric_id FROM (
  SELECT project_id, member_id, rubric_id FROM assignments WHERE state = 'done'
  UNION SELECT project_id, member_id, rubric_id FROM slate_assignments WHERE state = 'done'
) answered WHERE rubric_id IN (SELECT id FROM rubrics) ORDER BY rubric_id, member_id;
